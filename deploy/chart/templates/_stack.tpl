{{/* Takes (list $ NAME MORE_LABELS), and prints the metadata of an object that the stack's Prometheus selects. */}}
{{- define "control-plane-exporter.stackMetadata" -}}
{{- $stack := (first .).Values.kubePrometheusStack }}
{{- $labels := mergeOverwrite (dict "release" $stack.release) ($stack.labels | default dict) (last . | default dict) }}
{{- include "control-plane-exporter.metadata" (list (first .) "exporter" (dict "name" (index . 1) "labels" $labels)) }}
{{- end }}

{{/* Takes relabel configs, spelled as Prometheus or the operator does, and prints them as the API server stores them. */}}
{{- define "control-plane-exporter.relabelings" -}}
{{- $steps := list }}
{{- range . }}
{{- $step := dict "action" "replace" }}
{{- range $key, $value := . }}{{ $_ := set $step (snakecase $key | camelcase | untitle) $value }}{{ end }}
{{- $steps = append $steps $step }}
{{- end }}
{{- toYaml $steps }}
{{- end }}

{{/*
The rules join the exporter's series with the targets', so every shard needs both.
An operator too old for that at least keeps them in one shard.
*/}}
{{- define "control-plane-exporter.everyShard" -}}
- {targetLabel: __tmp_disable_sharding, replacement: "true"}
- {targetLabel: __tmp_hash, replacement: control-plane}
{{- end }}

{{/* A scrape with no credential would inherit a default scrape class's, so one that verifies no server gets an empty one. */}}
{{- define "control-plane-exporter.noToken" -}}
authorization:
  credentials: {name: {{ include "control-plane-exporter.name" . }}-no-token, key: token}
{{- end }}

{{/* Takes (list $ SERVER_NAME), and prints a tlsConfig that verifies the server against the chart's CA. */}}
{{- define "control-plane-exporter.verify" -}}
serverName: {{ last . }}
ca:
  secret: {name: {{ include "control-plane-exporter.tlsSecret" (list (first .) "scraper") | quote }}, key: ca.crt}
{{- end }}

{{/* Takes a Secret's name, and prints a tlsConfig that shows its certificate. */}}
{{- define "control-plane-exporter.clientCert" -}}
cert:
  secret: {name: {{ quote . }}, key: tls.crt}
keySecret: {name: {{ quote . }}, key: tls.key}
{{- end }}

{{/* Prints "true" if any scrape carries a token. */}}
{{- define "control-plane-exporter.sendsToken" -}}
{{ if not (and (.Values.tls).enabled .Values.relay.enabled) }}true{{ end }}
{{- end }}

{{/* The labels that the stack's own ServiceMonitors give, by which its users route alerts. */}}
{{- define "control-plane-exporter.stackLabels" -}}
{{- $release := .Values.kubePrometheusStack.release }}
{{- $name := contains "kube-prometheus-stack" $release | ternary $release (printf "%s-kube-prometheus-stack" $release) }}
- {targetLabel: namespace, replacement: kube-system}
- {targetLabel: service, sourceLabels: [job], replacement: "{{ trunc 26 $name | trimSuffix "-" }}-$1"}
{{- end }}
