{{- if (.Values.tls).enabled }}
{{- $name := include "control-plane-exporter.name" . }}
{{- $relays := list }}
{{- if .Values.relay.enabled }}{{ $relays = append $relays "relay" }}{{ end }}
{{- if (.Values.kubeProxy).enabled }}{{ $relays = append $relays "kube-proxy" }}{{ end }}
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
  {{- range $relays }}
  # The probes and the exporter need none here either, but metrics do.
  {{ . }}.yml: |
    tls_server_config:
      cert_file: tls.crt
      key_file: tls.key
      client_ca_file: ca.crt
      client_auth_type: VerifyClientCertIfGiven
      client_allowed_sans: [control-plane-scraper]
  {{- end }}

{{- $certManager := .Values.tls.certManager | default dict }}
{{- $namespace := include "control-plane-exporter.namespace" . }}
{{- range $role := concat (list "exporter" "scraper") $relays }}
{{- if and $certManager.issuerRef (not (get ($.Values.tls.existingSecrets | default dict) (camelcase $role | untitle))) }}
{{- $namespaces := list $namespace }}
{{- /* An Issuer signs only in its own namespace. */}}
{{- if and (eq $role "scraper") (contains "Cluster" ($certManager.issuerRef.kind | default "")) }}
{{- $namespaces = append $namespaces ($.Values.scraper).namespace | compact | uniq }}
{{- end }}
{{- range $namespaces }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "control-plane-exporter.metadata" (list $ $role (dict "name" (printf "%s-%s" $name $role) "namespace" .)) }}
spec:
  secretName: {{ include "control-plane-exporter.tlsSecret" (list $ $role) }}
  issuerRef: {{- toYaml $certManager.issuerRef | nindent 4 }}
  commonName: control-plane-{{ $role }}
  dnsNames:
    - control-plane-{{ $role }}
    {{- if eq $role "exporter" }}
    - {{ $name }}.{{ $namespace }}.svc
    {{- end }}
  usages: [digital signature, {{ eq $role "scraper" | ternary "client" "server" }} auth]
  privateKey: {{- merge dict ($certManager.privateKey | default dict) (dict "algorithm" "ECDSA" "rotationPolicy" "Always") | toYaml | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
