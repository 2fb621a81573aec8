{{- /* One job for each credential and each party to trust, as in deploy/examples/prometheus. */}}
{{- define "control-plane-exporter.jobs" -}}
{{- $stack := .Values.kubePrometheusStack }}
{{- $token := dict "scrapeClass" $stack.scrapeClass }}
{{- if not $stack.scrapeClass }}
{{- $token = dict "authorization" (dict "credentials" (dict "name" (include "control-plane-exporter.scraper" .) "key" "token")) }}
{{- end }}
{{- if not (.Values.tls).enabled }}
token:
  queries: [auth=token, component=relay&auth=token]
  scheme: HTTPS
  tlsConfig: {insecureSkipVerify: true}
  {{- toYaml $token | nindent 2 }}
none:
  queries: [auth=none, component=relay&auth=none]
  tlsConfig: {insecureSkipVerify: true}
  {{- include "control-plane-exporter.noToken" . | nindent 2 }}
{{- with $stack.clientCertSecret }}
client-cert:
  queries: [auth=client-cert, component=relay&auth=client-cert]
  tlsConfig:
    insecureSkipVerify: true
    {{- include "control-plane-exporter.clientCert" . | nindent 4 }}
  {{- include "control-plane-exporter.noToken" $ | nindent 2 }}
{{- end }}

{{- else }}
relay:
  queries: [route=relay, component=relay]
  scheme: HTTPS
  tlsConfig:
    {{- include "control-plane-exporter.verify" (list . "control-plane-relay") | nindent 4 }}
    {{- include "control-plane-exporter.clientCert" (include "control-plane-exporter.tlsSecret" (list . "scraper")) | nindent 4 }}
none:
  queries: [route=direct&auth=none]
  {{- include "control-plane-exporter.noToken" . | nindent 2 }}
{{- with $stack.clientCertSecret }}
client-cert:
  queries: [route=direct&auth=client-cert]
  tlsConfig:
    ca:
      secret: {name: {{ quote . }}, key: ca.crt}
    {{- include "control-plane-exporter.clientCert" . | nindent 4 }}
{{- end }}
{{- if include "control-plane-exporter.sendsToken" . }}
token:
  queries: [route=direct&auth=token]
  scheme: HTTPS
  tlsConfig:
    ca: &cluster
      configMap: {name: kube-root-ca.crt, key: ca.crt}
  {{- toYaml $token | nindent 2 }}
apiserver:
  queries: [route=apiserver]
  scheme: HTTPS
  tlsConfig: {ca: *cluster, serverName: kubernetes.default.svc}
  {{- toYaml $token | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- $stack := .Values.kubePrometheusStack }}
{{- if $stack.enabled }}
{{- $example := last (.Files.Get "generated/prometheus.yml" | fromYaml).scrape_configs }}
{{- $steps := concat $example.relabel_configs (include "control-plane-exporter.stackLabels" . | fromYamlArray) (include "control-plane-exporter.everyShard" . | fromYamlArray) }}
{{- range $job, $spec := include "control-plane-exporter.jobs" . | fromYaml }}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: ScrapeConfig
{{ include "control-plane-exporter.stackMetadata" (list $ (printf "%s-%s" (include "control-plane-exporter.name" $) $job) dict) }}
{{- /* A jobName would overwrite the job that /sd gives. */}}
spec:
  httpSDConfigs:
    {{- range $spec.queries }}
    - url: {{ printf "%s/sd?%s" (include "control-plane-exporter.url" $) . | quote }}
      refreshInterval: 15s
      followRedirects: false
      {{- if ($.Values.tls).enabled }}
      tlsConfig: {{- include "control-plane-exporter.verify" (list $ "control-plane-exporter") | nindent 8 }}
      {{- end }}
    {{- end }}
  {{- omit $spec "queries" | toYaml | nindent 2 }}
  {{- with $stack.interval }}
  scrapeInterval: {{ quote . }}
  {{- end }}
  {{- with $stack.scrapeTimeout }}
  scrapeTimeout: {{ quote . }}
  {{- end }}
  {{- with $stack.sampleLimit }}
  sampleLimit: {{ int64 . }}
  {{- end }}
  relabelings: {{- include "control-plane-exporter.relabelings" (concat $steps ($stack.relabelings | default list)) | nindent 4 }}
  metricRelabelings: {{- include "control-plane-exporter.relabelings" (concat $example.metric_relabel_configs ($stack.metricRelabelings | default list)) | nindent 4 }}
{{- end }}
{{- end }}
