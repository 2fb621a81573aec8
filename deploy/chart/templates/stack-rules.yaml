{{- /* Takes (list STACK_VALUES RULE CHANGE), and changes an alerting rule in place. */}}
{{- define "control-plane-exporter.changeAlert" -}}
{{- $stack := first . }}
{{- $rule := index . 1 }}
{{- $change := last . }}
{{- $severity := $rule.labels.severity }}
{{- $labels := mergeOverwrite $rule.labels ($stack.alertLabels | default dict) ($change.labels | default dict) (pick $change "severity") }}
{{- /* A rule that keeps itself firing finds its own alerts by their severity. */}}
{{- $own := printf `(alertname="%s"[^}]*severity=)"%s"` $rule.alert $severity }}
{{- $_ := set $rule "expr" (regexReplaceAll $own $rule.expr (printf "${1}%q" $labels.severity)) }}
{{- with $change.for }}
{{- $said := printf `\b(for (over )?)%s\b` (toString $rule.for) }}
{{- $_ := set $rule.annotations "description" (regexReplaceAll $said $rule.annotations.description (printf "${1}%s" .)) }}
{{- $_ := set $rule "for" . }}
{{- end }}
{{- with $stack.runbookUrl }}
{{- $_ := set $rule.annotations "runbook_url" (printf "%s%s" . (regexFind "#.*" $rule.annotations.runbook_url)) }}
{{- end }}
{{- with $change.runbookUrl }}{{ $_ := set $rule.annotations "runbook_url" . }}{{ end }}
{{- end }}

{{- $stack := .Values.kubePrometheusStack }}
{{- if and $stack.enabled $stack.rules }}
{{- $changes := $stack.alerts | default dict }}
{{- $groups := list }}
{{- $names := list }}
{{- range .Files.Glob "generated/rules/*.yaml" }}
{{- range $group := (toString . | fromYaml).groups }}
{{- $rules := list }}
{{- range $rule := $group.rules }}
{{- $name := $rule.alert | default $rule.record }}
{{- $names = append $names $name }}
{{- $change := get $changes $name | default dict }}
{{- if $rule.alert }}
{{- include "control-plane-exporter.changeAlert" (list $stack $rule $change) }}
{{- else if omit $change "enabled" "labels" }}
{{- fail (printf "kubePrometheusStack.alerts: %s is a recording rule, which takes only enabled and labels" $name) }}
{{- else if $change.labels }}
{{- $_ := mergeOverwrite $rule (pick $change "labels") }}
{{- end }}
{{- if dig "enabled" true $change }}{{ $rules = append $rules $rule }}{{ end }}
{{- end }}
{{- if $rules }}{{ $groups = append $groups (set $group "rules" $rules) }}{{ end }}
{{- end }}
{{- end }}
{{- range $name, $_ := $changes }}
{{- if not (has $name $names) }}
{{- fail (printf "kubePrometheusStack.alerts: there is no rule %s; the rules are %s" $name (uniq $names | sortAlpha | join ", ")) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "control-plane-exporter.stackMetadata" (list . (include "control-plane-exporter.name" .) dict) }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
