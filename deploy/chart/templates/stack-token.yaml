{{- /* A ScrapeConfig takes its token from a Secret only, so this one opens nothing but metrics. */}}
{{- if .Values.kubePrometheusStack.enabled }}
{{- $name := printf "%s-scraper" (include "control-plane-exporter.name" .) }}
{{- $labels := include "control-plane-exporter.labels" (list . "scraper") }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
  annotations:
    kubernetes.io/service-account.name: {{ $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
  {{- if .Capabilities.APIVersions.Has "metrics.eks.amazonaws.com/v1" }}
  - apiGroups: [metrics.eks.amazonaws.com]
    resources: [ksh/metrics, kcm/metrics, etcd/metrics]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
{{ include "control-plane-exporter.binding" (list . "ClusterRole" $name $name) }}
{{- end }}
