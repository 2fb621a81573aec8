{{- $stack := .Values.kubePrometheusStack }}
{{- $name := include "control-plane-exporter.name" . }}
{{- if or $stack.enabled (.Values.serviceMonitor).enabled }}
---
apiVersion: v1
kind: Secret
{{ include "control-plane-exporter.metadata" (list . "scraper" (dict "name" (printf "%s-no-token" $name))) }}
data:
  token: ""
{{- end }}

{{- /* Without a scrape class, a ScrapeConfig takes its token from a Secret only. So this one opens nothing but metrics. */}}
{{- if and $stack.enabled (include "control-plane-exporter.sendsToken" .) (not $stack.scrapeClass) }}
{{- $account := include "control-plane-exporter.scraper" . }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "control-plane-exporter.metadata" (list . "scraper" (dict "name" $account)) }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
{{ include "control-plane-exporter.metadata" (list . "scraper" (dict "name" $account "annotations" (dict "kubernetes.io/service-account.name" $account))) }}
{{- include "control-plane-exporter.roles" (list . "scraper" (printf "%s-scraper" $name) $account) }}
{{- end }}
