{{/* Prints what relay.etcdCerts adds to the relay's pod: its args, capabilities, mounts and volumes. */}}
{{- define "control-plane-exporter.etcdCerts" -}}
{{- $values := .Values.relay.etcdCerts }}
{{- $preset := get (.Files.Get "etcd-certs.yaml" | fromYaml) $values.preset }}
{{- $directories := $values.directories | default $preset }}
{{- $mounts := list }}
{{- $volumes := list }}
{{- $masks := dict }}
{{- range $directory := $directories }}
{{- range .only | default (list "") }}
{{- $name := printf "pki-%d" (len $volumes) }}
{{- $path := printf "%s/%s" $directory.path . | clean }}
{{- $mounts = append $mounts (dict "name" $name "mountPath" $path "readOnly" true) }}
{{- $volumes = append $volumes (dict "name" $name "hostPath" (dict "path" $path "type" (empty . | ternary "Directory" "File"))) }}
{{- end }}
{{- range .hide }}
{{- $path := printf "%s/%s" $directory.path . | clean }}
{{- if hasSuffix "/" . }}
{{- /* Writable, so that the runtime can mount a file inside it. */}}
{{- $mounts = append $mounts (dict "name" "cover-directory" "mountPath" $path) }}
{{- $_ := set $masks "directory" (dict "name" "cover-directory" "emptyDir" dict) }}
{{- else }}
{{- /* Any harmless file will do. */}}
{{- $mounts = append $mounts (dict "name" "cover" "subPath" "cover" "mountPath" $path "readOnly" true) }}
{{- $_ := set $masks "file" (fromYaml "{name: cover, downwardAPI: {items: [{path: cover, fieldRef: {apiVersion: v1, fieldPath: metadata.name}}]}}") }}
{{- end }}
{{- end }}
{{- end }}
{{- range $masks }}{{ $volumes = append $volumes . }}{{ end }}
mounts: {{ toJson $mounts }}
volumes: {{ toJson $volumes }}
args:
  {{- range $directories }}
  - {{ printf "--relay.pki-dir=%s" .path | quote }}
  {{- end }}
{{- $foreign := false }}
{{- range concat $preset $directories }}{{ $foreign = or $foreign .foreignOwner }}{{ end }}
{{- /* Not DAC_READ_SEARCH: it opens files by handle, outside the mounts too. */}}
capabilities: [{{ if $foreign }}DAC_OVERRIDE{{ end }}]
{{- end }}
