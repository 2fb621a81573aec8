{{- /* Takes Prometheus' relabel configs, and spells their keys as the operator does. */}}
{{- define "control-plane-exporter.relabelings" -}}
{{- $steps := list }}
{{- range . }}
{{- $step := dict }}
{{- range $key, $value := . }}{{ $_ := set $step (camelcase $key | untitle) $value }}{{ end }}
{{- $steps = append $steps $step }}
{{- end }}
{{- toYaml $steps }}
{{- end }}

{{- $stack := .Values.kubePrometheusStack }}
{{- if $stack.enabled }}
{{- $name := include "control-plane-exporter.name" . }}
{{- $labels := include "control-plane-exporter.labels" (list . "exporter") }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
    release: {{ quote $stack.release }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  endpoints:
    - port: http

{{- /* One for each job of the example config. A jobName would overwrite the job that /sd gives. */}}
{{- range (.Files.Get "generated/prometheus.yml" | fromYaml).scrape_configs }}
{{- $auth := trimPrefix "control-plane-" .job_name }}
{{- if and .http_sd_configs (or (ne $auth "client-cert") $stack.clientCertSecret) }}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: ScrapeConfig
metadata:
  name: {{ $name }}-{{ $auth }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
    release: {{ quote $stack.release }}
spec:
  httpSDConfigs:
    {{- range .http_sd_configs }}
    - url: {{ regexReplaceAllLiteral "://[^/]+" .url (printf "://%s" (include "control-plane-exporter.address" $)) | quote }}
      refreshInterval: {{ .refresh_interval }}
      followRedirects: false
    {{- end }}
  {{- if eq $auth "token" }}
  scheme: HTTPS
  authorization:
    credentials: {name: {{ $name }}-scraper, key: token}
  {{- end }}
  tlsConfig:
    insecureSkipVerify: {{ .tls_config.insecure_skip_verify }}
    {{- if eq $auth "client-cert" }}
    cert:
      secret: {name: {{ quote $stack.clientCertSecret }}, key: tls.crt}
    keySecret: {name: {{ quote $stack.clientCertSecret }}, key: tls.key}
    {{- end }}
  relabelings: {{- include "control-plane-exporter.relabelings" .relabel_configs | nindent 4 }}
  metricRelabelings: {{- include "control-plane-exporter.relabelings" .metric_relabel_configs | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
