{{- if (.Values.guard).enabled }}
{{- $guard := deepCopy .Values.guard }}
{{- $replicas := dig "replicas" 3 $guard | int }}
{{- if lt $replicas 2 }}
{{- fail (printf "guard.replicas is %d, but a guard can only keep one control-plane node from stopping while another is away: set it to the number of those nodes, or with a single node set guard.enabled=false" $replicas) }}
{{- end }}
{{- if not (int .Values.replicas) }}
{{- fail "the guard asks the exporter behind the chart's Service, and replicas=0 starts none: set replicas=1, or guard.enabled=false" }}
{{- end }}

{{- $tolerations := $guard.tolerations | default list }}
{{- range $tolerations }}
{{- if and (has (.key | default "") (list "" "node.kubernetes.io/unschedulable")) (has (.effect | default "") (list "" "NoSchedule")) }}
{{- fail "an entry of guard.tolerations tolerates a cordon, so the guard would return to a drained node and let the next drain through: give each entry the key of one of your own taints" }}
{{- end }}
{{- end }}
{{- range list "control-plane" "controlplane" "etcd" "master" }}
{{- $tolerations = append $tolerations (dict "key" (printf "node-role.kubernetes.io/%s" .) "operator" "Exists") }}
{{- end }}
{{- $_ := set $guard "tolerations" (append $tolerations (dict "key" "CriticalAddonsOnly" "operator" "Exists")) }}
{{- $_ := set $guard "priorityClassName" ($guard.priorityClassName | default .Values.priorityClassName | default (include "control-plane-exporter.ownPriorityClass" .)) }}

{{- $metadata := include "control-plane-exporter.metadata" (list . "guard" (dict "name" (printf "%s-guard" (include "control-plane-exporter.name" .)))) }}
{{- $selector := include "control-plane-exporter.selector" (list . "guard") }}
{{- $tls := (.Values.tls).enabled }}
---
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  replicas: {{ $replicas }}
  # There is no Node for a surplus pod. The one that is being replaced uses up the budget.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- include "control-plane-exporter.labels" (list . "guard" $guard.podLabels) | nindent 8 }}
      {{- with $guard.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # They give the exporter's address, so that the guard needs no DNS.
      enableServiceLinks: true
      terminationGracePeriodSeconds: 5
      {{- include "control-plane-exporter.podFields" (list . $guard) | trim | nindent 6 }}
      affinity:
        nodeAffinity: {{- with $guard.nodeAffinity }}{{ toYaml . | nindent 10 }}{{ else }}{{ include "control-plane-exporter.controlPlaneNodes" . | nindent 10 }}{{ end }}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {{- $selector | nindent 18 }}
      securityContext: {{- mergeOverwrite (include "control-plane-exporter.nonRoot" . | fromYaml) ($guard.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: guard
          args:
            - guard
            - --exporter.url={{ include "control-plane-exporter.url" . }}
            {{- if $tls }}
            - --exporter.ca-file=/etc/control-plane-tls/ca.crt
            - --exporter.server-name=control-plane-exporter
            {{- end }}
          {{- $env := fromYamlArray "[{name: NODE_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}]" }}
          {{- include "control-plane-exporter.containerFields" (list . $guard (dict "env" $env)) | nindent 10 }}
          # The kubelet puts a command's output into the pod's events, but not the body of an HTTP answer.
          readinessProbe:
            exec:
              command: [/control-plane-exporter, guard, --check]
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 1
          {{- if $tls }}
          volumeMounts:
            - {name: ca, mountPath: /etc/control-plane-tls, readOnly: true}
      volumes:
        - name: ca
          secret:
            secretName: {{ include "control-plane-exporter.tlsSecret" (list . "exporter") | quote }}
            items: [{key: ca.crt, path: ca.crt}]
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ $metadata }}
# With unhealthyPodEvictionPolicy: AlwaysAllow, guards that are all unready would let every drain through.
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
