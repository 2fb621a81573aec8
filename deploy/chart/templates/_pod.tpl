{{/* What the chart's pods have in common. POD is the values of one of them. */}}

{{/* Takes (list $ POD), and prints fields of a pod's spec. */}}
{{- define "control-plane-exporter.podFields" -}}
{{- $values := (first .).Values }}
{{- $secrets := list }}
{{- range concat (($values.global).imagePullSecrets | default list) ($values.imagePullSecrets | default list) }}
{{- $secrets = append $secrets (kindIs "string" . | ternary (dict "name" .) .) }}
{{- end }}
{{- $fields := pick (last .) "affinity" "nodeSelector" "tolerations" "topologySpreadConstraints" "priorityClassName" "dnsConfig" }}
{{- range $key, $value := set $fields "imagePullSecrets" (uniq $secrets) }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/*
Prints the exporter's tolerations. Kubernetes would leave it on a dead Node for five minutes.
These are added here, so that a list in the values does not drop them, but one of its entries for the same taint wins.
*/}}
{{- define "control-plane-exporter.exporterTolerations" -}}
{{- $all := .Values.tolerations | default list }}
{{- range $taint := list "node.kubernetes.io/unreachable" "node.kubernetes.io/not-ready" }}
{{- $covered := false }}
{{- range $.Values.tolerations }}
{{- if and (has (.key | default "") (list "" $taint)) (has (.effect | default "") (list "" "NoExecute")) }}{{ $covered = true }}{{ end }}
{{- end }}
{{- if not $covered }}
{{- $all = append $all (dict "key" $taint "operator" "Exists" "effect" "NoExecute" "tolerationSeconds" 15) }}
{{- end }}
{{- end }}
{{- toYaml $all }}
{{- end }}

{{/* Prints the name of the PriorityClass that the chart makes, or nothing. Whoever may not make ClusterRoles may not make that either. */}}
{{- define "control-plane-exporter.ownPriorityClass" -}}
{{- if and (dig "priorityClass" "create" true .Values.AsMap) (dig "rbac" "create" true .Values.AsMap) (not .Values.priorityClassName) (int .Values.replicas) }}
{{- /* The API server keeps the prefix for its own classes. */}}
{{- regexReplaceAll "^system-" (include "control-plane-exporter.name" .) "exporter-system-" }}
{{- end }}
{{- end }}

{{/* Prints a nodeAffinity for the Nodes that have a control-plane or etcd role. */}}
{{- define "control-plane-exporter.controlPlaneNodes" -}}
{{- $roles := list "control-plane" "controlplane" "etcd" }}
{{- /* Newer API servers warn of this label. */}}
{{- if semverCompare "<1.24-0" .Capabilities.KubeVersion.Version }}{{ $roles = append $roles "master" }}{{ end -}}
requiredDuringSchedulingIgnoredDuringExecution:
  nodeSelectorTerms:
    {{- range $roles }}
    - matchExpressions:
        - {key: node-role.kubernetes.io/{{ . }}, operator: Exists}
    {{- end }}
{{- end }}

{{/* Prints the default security context of a pod that needs no root. */}}
{{- define "control-plane-exporter.nonRoot" -}}
runAsNonRoot: true
{{- /* OpenShift assigns the user and refuses any other. */}}
{{- if not (include "control-plane-exporter.openshift" .) }}
runAsUser: 65532
runAsGroup: 65532
{{- end }}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "control-plane-exporter.image" -}}
{{- $image := .Values.image }}
{{- $name := $image.repository }}
{{- with (.Values.global).imageRegistry | default $image.registry | default "" | trimSuffix "/" }}
{{- /* As for container runtimes, a first part with a dot or a port is a registry. */}}
{{- $name = printf "%s/%s" . (regexReplaceAll (printf "^(%s|[^/]*[.:][^/]*|localhost)/" (regexQuoteMeta .)) $name "") }}
{{- end }}
{{- $tag := $image.tag | default .Chart.AppVersion }}
{{- /* YAML reads a tag of digits as a float, which prints with an exponent. */}}
{{- if not (kindIs "string" $tag) }}{{ $tag = int64 $tag }}{{ end }}
{{- $name }}:{{ $tag }}{{ with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* Takes a quantity, such as 256Mi. */}}
{{- define "control-plane-exporter.bytes" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := toString . | regexFind "[A-Za-z]*$" }}
{{- mulf (toString . | trimSuffix $unit) (get $units $unit) | int64 }}
{{- end }}

{{/* Takes (list $ POD OWN), and prints fields of a container. OWN has its env, capabilities, and the port and scheme of its probes, if they use HTTP. */}}
{{- define "control-plane-exporter.containerFields" -}}
{{- $pod := index . 1 }}
{{- $own := last . -}}
image: {{ include "control-plane-exporter.image" (first .) | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}

{{- $env := dict }}
{{- $resources := deepCopy ($pod.resources | default dict) }}
{{- with ($resources.limits).memory }}
{{- $limit := include "control-plane-exporter.bytes" . | int64 }}
{{- $request := include "control-plane-exporter.bytes" (($resources.requests).memory | default 0) | int64 }}
{{- /* The API server would refuse a request above the default limit. */}}
{{- if gt $request $limit }}{{ $_ := set $resources.limits "memory" $resources.requests.memory }}{{ end }}
{{- /* A fifth is left for the program's code, and for what arrives during a collection. */}}
{{- $_ := set $env "GOMEMLIMIT" (dict "name" "GOMEMLIMIT" "value" (printf "%dMiB" (div (mul (max $limit $request) 4) (mul 5 1024 1024)))) }}
{{- end }}
{{- range $pod.env }}{{ $_ := unset $env .name }}{{ end }}
{{- with concat ($own.env | default list) (values $env) ($pod.env | default list) }}
env: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $resources }}
resources: {{- toYaml . | nindent 2 }}
{{- end }}

{{- range $key, $path := empty $own.port | ternary dict (dict "livenessProbe" "/-/healthy" "readinessProbe" "/-/ready") }}
{{- $probe := dict "httpGet" (dict "path" $path "port" $own.port "scheme" $own.scheme) "timeoutSeconds" 5 }}
{{- if eq $key "readinessProbe" }}{{ $_ := set $probe "periodSeconds" 5 }}{{ end }}
{{- $probe = mergeOverwrite $probe (get $pod $key | default dict) }}
{{- if or $probe.tcpSocket $probe.exec $probe.grpc }}{{ $_ := unset $probe "httpGet" }}{{ end }}
{{ $key }}: {{- toYaml $probe | nindent 2 }}
{{- end }}

{{- $context := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) }}
{{- with $own.capabilities }}{{ $_ := set $context.capabilities "add" . }}{{ end }}
{{- $context = mergeOverwrite $context ($pod.securityContext | default dict) ($pod.containerSecurityContext | default dict) }}
{{- range $key, $_ := pick $context "fsGroup" "fsGroupChangePolicy" "supplementalGroups" "sysctls" }}
{{- fail (printf "securityContext is the container's: move %s to podSecurityContext" $key) }}
{{- end }}
securityContext: {{- toYaml $context | nindent 2 }}
{{- end }}

{{/* Takes (list $ COMPONENT), and prints the volume with its certificate and its web config. */}}
{{- define "control-plane-exporter.tlsVolume" -}}
- name: tls
  projected:
    sources:
      - secret:
          name: {{ include "control-plane-exporter.tlsSecret" . | quote }}
          items: [{key: ca.crt, path: ca.crt}, {key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
      - configMap:
          name: {{ include "control-plane-exporter.name" (first .) }}-web
          items: [{key: {{ last . }}.yml, path: web.yml}]
{{- end }}
