{{- $name := include "control-plane-exporter.name" . }}
{{- $labels := include "control-plane-exporter.labels" (list . "exporter") }}
{{- $account := include "control-plane-exporter.serviceAccount" . }}
{{- $elections := (.Values.config | default dict).elections | default dict }}
{{- if not .Values.serviceAccount.existingName }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [nodes]
    {{- /* A leader-for-life lock is only as live as its owner's Node. */}}
    verbs: [{{ if or $elections.legacy_namespaces $elections.expect }}get, {{ end }}list, watch]
  - apiGroups: [etcd.k0sproject.io]
    resources: [etcdmembers]
    verbs: [list]
  - nonResourceURLs: [/flagz]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
{{ include "control-plane-exporter.binding" (list . "ClusterRole" $name $account) }}

{{- $roles := dict }}
{{- range include "control-plane-exporter.namespacedRules" . | fromYamlArray }}
{{- $rule := set (omit . "namespace") "apiGroups" (list "") }}
{{- $_ := set $roles .namespace (append (get $roles .namespace | default list) $rule) }}
{{- end }}
{{- range $namespace, $rules := $roles }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
rules: {{- uniq $rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
{{ include "control-plane-exporter.binding" (list $ "Role" $name $account) }}
{{- end }}
