{{- /* It has no data, not even an empty map, so that whatever applies it again leaves alone what the exporter wrote. */}}
{{- with include "control-plane-exporter.historyName" . }}
apiVersion: v1
kind: ConfigMap
{{ include "control-plane-exporter.metadata" (list $ "exporter" (dict "name" .)) }}
{{- end }}
