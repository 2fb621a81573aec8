{{/* What the relay's pods and those for kube-proxy have in common. */}}

{{- define "control-plane-exporter.relayTLSArgs" -}}
{{- if (.Values.tls).enabled }}
- --relay.auth={{ if .Values.tls.acceptTokens }}token,{{ end }}client-cert
- --web.config.file=/etc/control-plane-tls/web.yml
{{- end }}
{{- end }}

{{/* Takes (list $ POD), and prints "true" if its callers may show a token. With tls.enabled they show a certificate. */}}
{{- define "control-plane-exporter.reviewsTokens" -}}
{{- $tls := (first .).Values.tls | default dict }}
{{- if or (not $tls.enabled) $tls.acceptTokens (contains "--relay.auth" (toString (last .).extraArgs)) }}true{{ end }}
{{- end }}
