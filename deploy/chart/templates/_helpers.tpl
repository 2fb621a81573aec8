{{/* Short enough that "-scraper" and the like still fit in 63 characters. */}}
{{- define "control-plane-exporter.name" -}}
{{- $name := contains "control-plane-exporter" .Release.Name | ternary .Release.Name (printf "%s-control-plane-exporter" .Release.Name) -}}
{{- $name | replace "." "-" | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "control-plane-exporter.address" -}}
{{ include "control-plane-exporter.name" . }}.{{ .Release.Namespace }}.svc:10290
{{- end }}

{{- define "control-plane-exporter.serviceAccount" -}}
{{ .Values.serviceAccount.existingName | default (include "control-plane-exporter.name" .) }}
{{- end }}

{{/* Takes (list $ COMPONENT). These are selectors too, and the exporter finds relays by them. */}}
{{- define "control-plane-exporter.labels" -}}
app.kubernetes.io/name: control-plane-exporter
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "control-plane-exporter.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- /* YAML reads a tag of digits as a float, which prints with an exponent. */ -}}
{{- if not (kindIs "string" $tag) }}{{ $tag = int64 $tag }}{{ end -}}
image: {{ printf "%s:%v" .Values.image.repository $tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{- define "control-plane-exporter.openshift" -}}
{{ if .Capabilities.APIVersions.Has "config.openshift.io/v1" }}true{{ end }}
{{- end }}

{{- define "control-plane-exporter.nonRoot" -}}
runAsNonRoot: true
{{- /* OpenShift assigns the user and refuses any other. */}}
{{- if not (include "control-plane-exporter.openshift" .) }}
runAsUser: 65532
runAsGroup: 65532
{{- end }}
{{- end }}

{{/* Takes the values of either pod, and prints the fields of its spec that pass through. */}}
{{- define "control-plane-exporter.scheduling" -}}
{{- range $key := list "affinity" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $ $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ FILE PORT): a shipped Datadog conf.yaml as an autodiscovery annotation. */}}
{{- define "control-plane-exporter.datadogChecks" -}}
{{- $conf := (first .).Files.Get (printf "generated/datadog/%s" (index . 1)) | fromYaml }}
{{- $address := printf "://%%%%host%%%%:%d" (last . | int) }}
{{- range $conf.instances }}
{{- $_ := set . "openmetrics_endpoint" (regexReplaceAllLiteral "://[^/]+" .openmetrics_endpoint $address) }}
{{- end }}
{{- dict "openmetrics" (dict "init_config" ($conf.init_config | default dict) "instances" $conf.instances) | toPrettyJson }}
{{- end }}

{{/* Takes (list $ KIND ROLE ACCOUNT), and prints the body of a binding. */}}
{{- define "control-plane-exporter.binding" -}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 1 }}
  name: {{ index . 2 }}
subjects:
  - kind: ServiceAccount
    name: {{ last . | quote }}
    namespace: {{ (first .).Release.Namespace | quote }}
{{- end }}
