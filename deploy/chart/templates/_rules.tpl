{{/* What the exporter reads in single namespaces: a list of rules, each with its namespace. */}}
{{- define "control-plane-exporter.namespacedRules" -}}
{{- $config := .Values.config | default dict }}
{{- $elections := $config.elections | default dict }}
{{- $status := ($config.autoscaler | default dict).status_configmap | default "kube-system/cluster-autoscaler-status" }}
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
# The relays.
- namespace: {{ .Release.Namespace | quote }}
  resources: [pods]
  verbs: [list, watch]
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
