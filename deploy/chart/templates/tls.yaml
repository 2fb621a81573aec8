{{- if (.Values.tls).enabled }}
{{- $name := include "control-plane-exporter.name" . }}
---
apiVersion: v1
kind: ConfigMap
{{ include "control-plane-exporter.metadata" (list . "exporter" (dict "name" (printf "%s-web" $name))) }}
data:
  # Neither the kubelet's probes nor the API server's proxy show a certificate.
  exporter.yml: |
    tls_server_config:
      cert_file: tls.crt
      key_file: tls.key
  # The probes and the exporter need none here either, but metrics do.
  relay.yml: |
    tls_server_config:
      cert_file: tls.crt
      key_file: tls.key
      client_ca_file: ca.crt
      client_auth_type: VerifyClientCertIfGiven
      client_allowed_sans: [control-plane-scraper]

{{- $roles := list "exporter" "scraper" }}
{{- if .Values.relay.enabled }}{{ $roles = append $roles "relay" }}{{ end }}
{{- range $role := $roles }}
{{- if and ($.Values.tls.certManager).issuerRef (not (get ($.Values.tls.existingSecrets | default dict) $role)) }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "control-plane-exporter.metadata" (list $ $role (dict "name" (printf "%s-%s" $name $role))) }}
spec:
  secretName: {{ include "control-plane-exporter.tlsSecret" (list $ $role) }}
  issuerRef: {{- toYaml $.Values.tls.certManager.issuerRef | nindent 4 }}
  commonName: control-plane-{{ $role }}
  dnsNames:
    - control-plane-{{ $role }}
    {{- if eq $role "exporter" }}
    - {{ $name }}.{{ include "control-plane-exporter.namespace" $ }}.svc
    {{- end }}
  usages: [digital signature, {{ eq $role "scraper" | ternary "client" "server" }} auth]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
{{- end }}
{{- end }}
{{- end }}
