{{- $stack := .Values.kubePrometheusStack }}
{{- $name := include "control-plane-exporter.name" . }}
{{- $labels := include "control-plane-exporter.labels" (list . "exporter") }}
{{- if and $stack.enabled $stack.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
    release: {{ quote $stack.release }}
spec: {{- .Files.Get "generated/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if and $stack.enabled $stack.dashboards }}
{{- range $path, $json := .Files.Glob "generated/dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-{{ base $path | trimPrefix "control-plane-" | trimSuffix ".json" }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
    grafana_dashboard: "1"
data:
  {{ base $path }}: | {{- toString $json | trim | nindent 4 }}
{{- end }}
{{- end }}
