{{- $name := include "control-plane-exporter.name" . }}
{{- $metadata := include "control-plane-exporter.metadata" (list . "exporter" (dict "name" $name)) }}
{{- $selector := include "control-plane-exporter.selector" (list . "exporter") }}
{{- $account := include "control-plane-exporter.accountName" (list $name .Values.serviceAccount) }}
{{- $tls := (.Values.tls).enabled | default false }}
{{- $persistence := .Values.persistence | default dict }}
{{- include "control-plane-exporter.account" (list . "exporter" $account .Values.serviceAccount) }}
{{- include "control-plane-exporter.roles" (list . "exporter" $name $account) }}
{{- $pod := pick .Values.AsMap "affinity" "nodeSelector" "topologySpreadConstraints" "priorityClassName" "dnsConfig" }}
{{- $_ := set $pod "tolerations" (include "control-plane-exporter.exporterTolerations" . | fromYamlArray) }}
{{- if include "control-plane-exporter.ownPriorityClass" . }}
{{- $_ := set $pod "priorityClassName" (include "control-plane-exporter.ownPriorityClass" .) }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
{{ include "control-plane-exporter.metadata" (list . "exporter" (dict "name" $pod.priorityClassName "namespace" "")) }}
{{- /* GKE refuses system-cluster-critical in a namespace that has no quota for it. */}}
value: 1000000
description: Makes room for control-plane-exporter when a Node is lost and the others are full.
{{- end }}
{{- with .Values.config }}
---
apiVersion: v1
kind: ConfigMap
{{ $metadata }}
data:
  config.yaml: | {{- toYaml . | nindent 4 }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if $persistence.enabled }}
  # The old pod gives up the volume first. Server-side apply cannot switch a Deployment to Recreate.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- include "control-plane-exporter.labels" (list . "exporter" .Values.podLabels) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote $account }}
      {{- with include "control-plane-exporter.podFields" (list . $pod) }}{{ trim . | nindent 6 }}{{ end }}
      {{- if not .Values.affinity }}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- $selector | nindent 20 }}
      {{- end }}
      {{- $context := include "control-plane-exporter.nonRoot" . | fromYaml }}
      {{- if and $persistence.enabled $context.runAsGroup }}{{ $_ := set $context "fsGroup" $context.runAsGroup }}{{ end }}
      securityContext: {{- mergeOverwrite $context (.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: exporter
          args:
            - serve
            - --sd.file=/var/lib/control-plane-exporter/targets.json
            - --history.file=/var/lib/control-plane-exporter/history.jsonl
            {{- with include "control-plane-exporter.historyName" . }}
            - --history.configmap={{ include "control-plane-exporter.namespace" $ }}/{{ . }}
            {{- end }}
            {{- if .Values.config }}
            - --config.file=/etc/control-plane-exporter/config.yaml
            {{- end }}
            {{- if not (dig "operators" "enabled" true .Values.AsMap) }}
            - --no-operators
            {{- end }}
            {{- if (.Values.guard).enabled }}
            - --guard
            {{- end }}
            {{- if $tls }}
            - --web.config.file=/etc/control-plane-tls/web.yml
            - --discovery.prefer-relay
            - --relay.tls.ca-file=/etc/control-plane-tls/ca.crt
            - --relay.tls.server-name=control-plane-relay
            {{- end }}
            {{- with .Values.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - name: http
              containerPort: 10290
          {{- include "control-plane-exporter.containerFields" (list . .Values.AsMap (dict "port" "http" "scheme" (ternary "HTTPS" "HTTP" $tls))) | nindent 10 }}
          volumeMounts:
            - {name: state, mountPath: /var/lib/control-plane-exporter}
            {{- if .Values.config }}
            - {name: config, mountPath: /etc/control-plane-exporter, readOnly: true}
            {{- end }}
            {{- if $tls }}
            - {name: tls, mountPath: /etc/control-plane-tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: state
          {{- if $persistence.enabled }}
          persistentVolumeClaim: {claimName: {{ $persistence.existingClaim | default $name | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- if .Values.config }}
        - name: config
          configMap: {name: {{ quote $name }}}
        {{- end }}
        {{- if $tls }}{{ include "control-plane-exporter.tlsVolume" (list . "exporter") | nindent 8 }}{{ end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- with .Values.podDisruptionBudget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ $metadata }}
spec: {{- merge (dict "selector" (dict "matchLabels" (fromYaml $selector))) . | toYaml | nindent 2 }}
{{- end }}
