{{/* Takes (list DEFAULT_NAME SERVICE_ACCOUNT_VALUES). */}}
{{- define "control-plane-exporter.accountName" -}}
{{- $values := last . | default dict }}
{{- $values.existingName | default $values.name | default (dig "create" true $values | ternary (first .) "default") }}
{{- end }}

{{/* Takes (list $ COMPONENT NAME SERVICE_ACCOUNT_VALUES), and prints the account unless it exists already. */}}
{{- define "control-plane-exporter.account" -}}
{{- $values := last . | default dict }}
{{- if and (dig "create" true $values) (not $values.existingName) }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "control-plane-exporter.metadata" (list (first .) (index . 1) (dict "name" (index . 2) "labels" $values.labels "annotations" $values.annotations)) }}
{{- end }}
{{- end }}

{{/*
Takes (list $ COMPONENT NAME ACCOUNT), and grants COMPONENT's rules of _rights.tpl: one role for each namespace.
The account's namespaces may follow, if they are not just the release's.
*/}}
{{- define "control-plane-exporter.roles" -}}
{{- $root := first . }}
{{- $name := index . 2 }}
{{- $roles := dict }}
{{- if dig "rbac" "create" true $root.Values.AsMap }}
{{- range include (printf "control-plane-exporter.%sRights" (index . 1)) $root | fromYamlArray }}
{{- $namespace := .namespace | default "" }}
{{- $rule := omit . "namespace" }}
{{- if and .resources (not .apiGroups) }}{{ $_ := set $rule "apiGroups" (list "") }}{{ end }}
{{- $_ := set $roles $namespace (append (get $roles $namespace | default list) $rule) }}
{{- end }}
{{- end }}
{{- range $namespace, $rules := $roles }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := include "control-plane-exporter.metadata" (list $root (index $ 1) (dict "name" $name "namespace" $namespace)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ $metadata }}
rules: {{- uniq $rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ $metadata }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ quote $name }}
subjects:
  {{- range slice $ 4 | default (list (include "control-plane-exporter.namespace" $root)) }}
  - kind: ServiceAccount
    name: {{ index $ 3 | quote }}
    namespace: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
