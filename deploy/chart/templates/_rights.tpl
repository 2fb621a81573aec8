{{/* What each account may do: RBAC rules, each with its namespace unless it holds in all. */}}

{{- define "control-plane-exporter.exporterRights" -}}
{{- $config := .Values.config | default dict }}
{{- $elections := $config.elections | default dict }}
{{- $status := ($config.autoscaler | default dict).status_configmap | default "kube-system/cluster-autoscaler-status" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch]
- resources: [nodes]
  {{- /* A leader-for-life lock is only as live as its owner's Node. */}}
  verbs: [{{ if or $elections.legacy_namespaces $elections.expect }}get, {{ end }}list, watch]
- apiGroups: [etcd.k0sproject.io]
  resources: [etcdmembers]
  verbs: [list]
- nonResourceURLs: [/flagz]
  verbs: [get]
{{- if dig "operators" "enabled" true .Values.AsMap }}
- resources: [pods]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets, daemonsets]
  verbs: [get, list, watch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch]
{{- end }}
- namespace: kube-system
  resources: [pods]
  verbs: [list, watch]
# Locks from before Leases. Only get reads past the API server's cache.
- namespace: kube-system
  resources: [endpoints, configmaps]
  resourceNames: [kube-scheduler, kube-controller-manager, cloud-controller-manager, cluster-autoscaler]
  verbs: [get, list, watch]
- namespace: kube-system
  resources: [configmaps]
  resourceNames: [kubeadm-config]
  verbs: [list, watch]
- namespace: kube-system
  resources: [endpoints]
  resourceNames: [etcd-metrics]
  verbs: [list, watch]
- namespace: default
  resources: [endpoints]
  resourceNames: [kubernetes]
  verbs: [list, watch]
- namespace: {{ dir $status | quote }}
  resources: [configmaps]
  resourceNames: [{{ base $status | quote }}]
  verbs: [list, watch]
# The relays and the guards.
- namespace: {{ include "control-plane-exporter.namespace" . | quote }}
  resources: [pods]
  verbs: [list, watch]
{{- with include "control-plane-exporter.historyName" . }}
# The only write. There is no create, since RBAC cannot limit that to one name.
- namespace: {{ include "control-plane-exporter.namespace" $ | quote }}
  resources: [configmaps]
  resourceNames: [{{ quote . }}]
  verbs: [get, list, watch, patch]
{{- end }}
{{- range $elections.legacy_namespaces }}
- namespace: {{ quote . }}
  resources: [endpoints, configmaps]
  verbs: [get, list, watch]
# The owner of a leader-for-life lock.
- namespace: {{ quote . }}
  resources: [pods]
  verbs: [get]
{{- end }}
{{- range $elections.expect }}
- namespace: {{ dir . | quote }}
  resources: [endpoints, configmaps]
  resourceNames: [{{ base . | quote }}]
  verbs: [get, list, watch]
- namespace: {{ dir . | quote }}
  resources: [pods]
  verbs: [get]
{{- end }}
{{- if include "control-plane-exporter.openshift" . }}
{{- range list "kube-scheduler" "kube-controller-manager" "kube-apiserver" "etcd" }}
- namespace: openshift-{{ . }}
  resources: [pods]
  verbs: [list, watch]
{{- end }}
- namespace: openshift-kube-scheduler
  resources: [configmaps]
  resourceNames: [kube-scheduler]
  verbs: [get, list, watch]
{{- end }}
{{- end }}

{{- define "control-plane-exporter.relayRights" -}}
- resources: [nodes]
  verbs: [list, watch]
- namespace: kube-system
  resources: [pods]
  verbs: [list, watch]
- nonResourceURLs: [/metrics]
  verbs: [get]
{{ include "control-plane-exporter.reviewRights" (list . .Values.relay) }}
{{- end }}

{{/* Every kubelet has these rights too, so whoever takes a worker gains none. */}}
{{- define "control-plane-exporter.kube-proxyRights" -}}
{{ include "control-plane-exporter.reviewRights" (list . .Values.kubeProxy) }}
{{- end }}

{{/* Takes (list $ POD). */}}
{{- define "control-plane-exporter.reviewRights" -}}
{{- if include "control-plane-exporter.reviewsTokens" . }}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- end }}
{{- end }}

{{- define "control-plane-exporter.scraperRights" -}}
- nonResourceURLs: [/metrics]
  verbs: [get]
{{- if .Capabilities.APIVersions.Has "metrics.eks.amazonaws.com/v1" }}
- apiGroups: [metrics.eks.amazonaws.com]
  resources: [ksh/metrics, kcm/metrics, etcd/metrics]
  verbs: [get]
{{- end }}
{{- end }}
