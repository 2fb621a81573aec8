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

{{- /* A token that opens nothing but metrics. Its Secret must be in the namespace of the pod or ScrapeConfig that uses it, beside its account. */}}
{{- $namespaces := list (.Values.scraper).namespace | compact }}
{{- if and $stack.enabled (not $stack.scrapeClass) (or (include "control-plane-exporter.sendsToken" .) (.Values.tls).acceptTokens) }}
{{- $namespaces = append $namespaces (include "control-plane-exporter.namespace" .) | uniq }}
{{- end }}
{{- $account := include "control-plane-exporter.scraper" . }}
{{- range $namespaces }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "control-plane-exporter.metadata" (list $ "scraper" (dict "name" $account "namespace" .)) }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
{{ include "control-plane-exporter.metadata" (list $ "scraper" (dict "name" $account "namespace" . "annotations" (dict "kubernetes.io/service-account.name" $account))) }}
{{- end }}
{{- if $namespaces }}
{{- include "control-plane-exporter.roles" (concat (list . "scraper" (printf "%s-scraper" $name) $account) $namespaces) }}
{{- end }}
