{{/*
`helm upgrade --reuse-values` brings the defaults of the installed chart, not of
this one. So templates read newer values as (.Values.a).b, or through dig.
*/}}

{{/* Short enough that "-scraper" and the like still fit in 63 characters. */}}
{{- define "control-plane-exporter.name" -}}
{{- $chart := .Values.nameOverride | default "control-plane-exporter" -}}
{{- $name := contains $chart .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $chart) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "control-plane-exporter.namespace" -}}
{{ .Values.namespaceOverride | default .Release.Namespace }}
{{- end }}

{{/* Prints the name of the history's ConfigMap, or nothing if there is none. */}}
{{- define "control-plane-exporter.historyName" -}}
{{ if dig "history" "enabled" true .Values.AsMap }}{{ include "control-plane-exporter.name" . }}-history{{ end }}
{{- end }}

{{/* The account and Secret of the scrape token. A token outlives its Secret, and ends only with its account. Either value makes a new one. */}}
{{- define "control-plane-exporter.scraper" -}}
{{ include "control-plane-exporter.name" . }}-scraper{{ with add (.Values.scraper).generation .Values.kubePrometheusStack.scraperGeneration }}-{{ . }}{{ end }}
{{- end }}

{{- define "control-plane-exporter.kubeProxyName" -}}
{{ include "control-plane-exporter.name" . | trunc 52 | trimSuffix "-" }}-kube-proxy
{{- end }}

{{- define "control-plane-exporter.port" -}}
{{ (.Values.service).port | default 10290 | int }}
{{- end }}

{{- define "control-plane-exporter.url" -}}
http{{ if (.Values.tls).enabled }}s{{ end }}://{{ include "control-plane-exporter.name" . }}.{{ include "control-plane-exporter.namespace" . }}.svc:{{ include "control-plane-exporter.port" . }}
{{- end }}

{{/* Takes (list $ COMPONENT). No value changes the name: the exporter finds relays by it, and the commands the Service. */}}
{{- define "control-plane-exporter.selector" -}}
app.kubernetes.io/name: control-plane-exporter
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes (list $ COMPONENT MORE_LABELS). */}}
{{- define "control-plane-exporter.labels" -}}
{{- $root := first . }}
{{- /* Flux appends +REVISION to the version, which no label may hold. */}}
{{- $chart := printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." }}
{{- $version := $root.Chart.AppVersion | replace "+" "_" | trunc 63 | trimAll "-_." }}
{{- $selector := include "control-plane-exporter.selector" (initial .) | fromYaml }}
{{- mergeOverwrite (dict "helm.sh/chart" $chart "app.kubernetes.io/version" $version) ($root.Values.commonLabels | default dict) (last . | default dict) $selector | toYaml }}
{{- end }}

{{/*
Takes (list $ COMPONENT FIELDS). FIELDS has the name, and may have labels,
annotations and another namespace, which is "" for an object of the cluster.
*/}}
{{- define "control-plane-exporter.metadata" -}}
{{- $fields := last . -}}
metadata:
  name: {{ quote $fields.name }}
  {{- with dig "namespace" (include "control-plane-exporter.namespace" (first .)) $fields }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "control-plane-exporter.labels" (append (initial .) $fields.labels) | nindent 4 }}
  {{- with $fields.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "control-plane-exporter.openshift" -}}
{{ if .Capabilities.APIVersions.Has "config.openshift.io/v1" }}true{{ end }}
{{- end }}

{{/* Takes (list $ ROLE), where ROLE is exporter, relay, kube-proxy or scraper, and prints the Secret of its certificate. */}}
{{- define "control-plane-exporter.tlsSecret" -}}
{{- $values := (first .).Values.AsMap }}
{{- $key := last . | camelcase | untitle }}
{{- $existing := dig "tls" "existingSecrets" $key "" $values }}
{{- if not (or $existing (dig "tls" "certManager" "issuerRef" "name" "" $values)) }}
{{- fail (printf "tls.enabled needs a certificate for the %s: set tls.certManager.issuerRef, or tls.existingSecrets.%s" (last .) $key) }}
{{- end }}
{{- $existing | default (printf "%s-%s-tls" (include "control-plane-exporter.name" (first .)) (last .)) }}
{{- end }}
