{{- /* The exporter does not list these pods, since there is one on every Node. */}}
{{- $stack := .Values.kubePrometheusStack }}
{{- if and $stack.enabled (.Values.kubeProxy).enabled }}
{{- $tls := (.Values.tls).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "control-plane-exporter.stackMetadata" (list . (include "control-plane-exporter.kubeProxyName" .) dict) }}
spec:
  {{- if and $stack.scrapeClass (not $tls) }}
  scrapeClass: {{ quote $stack.scrapeClass }}
  {{- end }}
  {{- with $stack.sampleLimit }}
  sampleLimit: {{ int64 . }}
  {{- end }}
  # Not by instance, which Argo CD may rewrite.
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-exporter
      app.kubernetes.io/component: kube-proxy
  podMetricsEndpoints:
    - port: https
      scheme: https
      path: /metrics/kube-proxy
      followRedirects: false
      {{- range $key := list "interval" "scrapeTimeout" }}
      {{- with get $stack $key }}
      {{ $key }}: {{ quote . }}
      {{- end }}
      {{- end }}
      {{- if $tls }}
      tlsConfig:
        {{- include "control-plane-exporter.verify" (list . "control-plane-kube-proxy") | nindent 8 }}
        {{- include "control-plane-exporter.clientCert" (include "control-plane-exporter.tlsSecret" (list . "scraper")) | nindent 8 }}
      {{- /* A worker must not inherit a default scrape class's token, verified or not. */}}
      {{- include "control-plane-exporter.noToken" . | nindent 6 }}
      {{- else }}
      tlsConfig: {insecureSkipVerify: true}
      {{- if not $stack.scrapeClass }}
      authorization:
        credentials: {name: {{ include "control-plane-exporter.scraper" . }}, key: token}
      {{- end }}
      {{- end }}
      {{- /* The pod and the container would be ours, not kube-proxy's. */}}
      {{- $steps := fromYamlArray `
- {targetLabel: job, replacement: kube-proxy}
- {targetLabel: node, sourceLabels: [__meta_kubernetes_pod_node_name]}
- {action: labeldrop, regex: pod|container}` }}
      {{- $steps = concat $steps (include "control-plane-exporter.stackLabels" . | fromYamlArray) ($stack.relabelings | default list) }}
      relabelings: {{- include "control-plane-exporter.relabelings" $steps | nindent 8 }}
      {{- with $stack.metricRelabelings }}
      metricRelabelings: {{- include "control-plane-exporter.relabelings" . | nindent 8 }}
      {{- end }}
{{- end }}
