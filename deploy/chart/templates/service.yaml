{{- $name := include "control-plane-exporter.name" . }}
{{- $selector := include "control-plane-exporter.selector" (list . "exporter") }}
{{- $service := .Values.service | default dict }}
{{- $annotations := deepCopy ($service.annotations | default dict) }}
{{- if .Values.datadog.enabled }}
{{- $annotations = merge $annotations (dict "ad.datadoghq.com/service.checks" (include "control-plane-exporter.datadogExporterChecks" .)) }}
{{- end }}
---
apiVersion: v1
kind: Service
{{ include "control-plane-exporter.metadata" (list . "exporter" (dict "name" $name "labels" $service.labels "annotations" $annotations)) }}
spec:
  {{- range $key, $value := omit $service "port" "nodePort" "labels" "annotations" }}
  {{- if $value }}{{ dict $key $value | toYaml | nindent 2 }}{{ end }}
  {{- end }}
  selector: {{- $selector | nindent 4 }}
  ports:
    - name: http
      port: {{ include "control-plane-exporter.port" . }}
      targetPort: http
      {{- with $service.nodePort }}
      nodePort: {{ int . }}
      {{- end }}
      {{- if (.Values.tls).enabled }}
      appProtocol: https
      {{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "control-plane-exporter.metadata" (list . "exporter" (dict "name" $name)) }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{- toYaml .Values.networkPolicy.from | nindent 8 }}
      ports:
        - {port: 10290, protocol: TCP}
    {{- if (.Values.guard).enabled }}
    - from:
        - podSelector:
            matchLabels: {{- include "control-plane-exporter.selector" (list . "guard") | nindent 14 }}
      ports:
        - {port: 10290, protocol: TCP}
    {{- end }}
{{- end }}
