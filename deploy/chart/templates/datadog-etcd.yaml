{{- /* Every relay serves every external member. A cluster check on this Service reads each member once. */}}
{{- if and .Values.datadog.enabled .Values.datadog.externalEtcd }}
{{- if not .Values.relay.enabled }}
{{- fail "datadog.externalEtcd is read through the relay: also set relay.enabled=true" }}
{{- end }}
{{- $name := printf "%s-relay" (include "control-plane-exporter.name" .) }}
{{- $annotations := dict "ad.datadoghq.com/service.checks" (include "control-plane-exporter.datadogExternalEtcdChecks" .) }}
apiVersion: v1
kind: Service
{{ include "control-plane-exporter.metadata" (list . "relay" (dict "name" $name "annotations" $annotations)) }}
spec:
  selector: {{- include "control-plane-exporter.selector" (list . "relay") | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.relay.port }}, targetPort: https}
{{- end }}
