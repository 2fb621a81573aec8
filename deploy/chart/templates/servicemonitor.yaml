{{- $stack := .Values.kubePrometheusStack }}
{{- $own := .Values.serviceMonitor | default dict }}
{{- if or $stack.enabled $own.enabled }}
{{- $name := include "control-plane-exporter.name" . }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "control-plane-exporter.stackMetadata" (list . $name (merge dict ($own.labels | default dict) ($own.additionalLabels | default dict))) }}
spec:
  jobLabel: app.kubernetes.io/name
  {{- with $stack.sampleLimit }}
  sampleLimit: {{ int64 . }}
  {{- end }}
  # Not by instance, which Argo CD may rewrite. The first relabeling tells releases apart.
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-exporter
      app.kubernetes.io/component: exporter
  endpoints:
    - port: http
      {{- range $key := list "interval" "scrapeTimeout" }}
      {{- with get $own $key | default (get $stack $key) }}
      {{ $key }}: {{ quote . }}
      {{- end }}
      {{- end }}
      {{- if (.Values.tls).enabled }}
      scheme: https
      tlsConfig: {{- include "control-plane-exporter.verify" (list . "control-plane-exporter") | nindent 8 }}
      {{- else }}
      {{- include "control-plane-exporter.noToken" . | nindent 6 }}
      {{- end }}
      {{- $steps := list (dict "action" "keep" "sourceLabels" (list "__meta_kubernetes_service_name") "regex" $name) }}
      {{- $steps = concat $steps (include "control-plane-exporter.everyShard" . | fromYamlArray) ($stack.relabelings | default list) ($own.relabelings | default list) }}
      relabelings: {{- include "control-plane-exporter.relabelings" $steps | nindent 8 }}
      {{- with concat ($stack.metricRelabelings | default list) ($own.metricRelabelings | default list) }}
      metricRelabelings: {{- include "control-plane-exporter.relabelings" . | nindent 8 }}
      {{- end }}
{{- end }}
