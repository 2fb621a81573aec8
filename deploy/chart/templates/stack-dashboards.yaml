{{- $stack := .Values.kubePrometheusStack }}
{{- if and $stack.enabled $stack.dashboards }}
{{- $labels := dig "dashboardLabels" (dict "grafana_dashboard" "1") $stack }}
{{- range $path, $json := .Files.Glob "generated/dashboards/*.json" }}
{{- $name := printf "%s-%s" (include "control-plane-exporter.name" $) (base $path | trimPrefix "control-plane-" | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
{{ include "control-plane-exporter.metadata" (list $ "exporter" (dict "name" $name "labels" $labels "annotations" $stack.dashboardAnnotations)) }}
data:
  {{ base $path }}: | {{- toString $json | trim | nindent 4 }}
{{- end }}
{{- end }}
