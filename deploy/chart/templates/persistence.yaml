{{- $persistence := .Values.persistence | default dict }}
{{- if and $persistence.enabled (gt (int .Values.replicas) 1) }}
{{- fail "persistence is for one replica, since two would write one history file: set replicas=1, or persistence.enabled=false" }}
{{- end }}
{{- if and $persistence.enabled (not $persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "control-plane-exporter.metadata" (list . "exporter" (dict "name" (include "control-plane-exporter.name" .) "annotations" $persistence.annotations)) }}
spec:
  accessModes: {{ $persistence.accessModes | default (list "ReadWriteOnce") | toJson }}
  {{- with $persistence.storageClass }}
  storageClassName: {{ eq . "-" | ternary "" . | quote }}
  {{- end }}
  resources:
    requests: {storage: {{ $persistence.size | default "1Gi" | quote }}}
{{- end }}
