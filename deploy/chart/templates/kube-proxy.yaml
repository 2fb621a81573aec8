{{- /* The relay with one upstream. It runs on workers, so it shares no account, label, port or certificate with the relay. */}}
{{- if (.Values.kubeProxy).enabled }}
{{- /* The defaults of values.yaml again, which --reuse-values does not bring. */}}
{{- $pod := fromYaml `
port: 10292
address: 127.0.0.1:10249
updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}
resources: {requests: {cpu: 5m, memory: 32Mi}, limits: {memory: 64Mi}}
tolerations: [{operator: Exists}]` }}
{{- range $key, $value := .Values.kubeProxy }}{{ $_ := set $pod $key $value }}{{ end }}
{{- $_ := set $pod "nodeSelector" (merge (dict "kubernetes.io/os" "linux") ($pod.nodeSelector | default dict)) }}
{{- if and .Values.relay.enabled (eq (int $pod.port) (int .Values.relay.port)) }}
{{- fail "kubeProxy.port and relay.port are both on the host's network: give each its own" }}
{{- end }}
{{- $name := include "control-plane-exporter.kubeProxyName" . }}
{{- $account := include "control-plane-exporter.accountName" (list $name $pod.serviceAccount) }}
{{- $tls := (.Values.tls).enabled }}
{{- include "control-plane-exporter.account" (list . "kube-proxy" $account $pod.serviceAccount) }}
{{- include "control-plane-exporter.roles" (list . "kube-proxy" $name $account) }}
---
apiVersion: apps/v1
kind: DaemonSet
{{ include "control-plane-exporter.metadata" (list . "kube-proxy" (dict "name" $name)) }}
spec:
  {{- with $pod.updateStrategy }}
  updateStrategy: {{- toYaml . | nindent 4 }}
  {{- end }}
  selector:
    matchLabels: {{- include "control-plane-exporter.selector" (list . "kube-proxy") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "control-plane-exporter.labels" (list . "kube-proxy" $pod.podLabels) | nindent 8 }}
      {{- with $pod.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote $account }}
      {{- if not (include "control-plane-exporter.reviewsTokens" (list . $pod)) }}
      automountServiceAccountToken: false
      {{- end }}
      hostNetwork: true
      {{- include "control-plane-exporter.podFields" (list . $pod) | trim | nindent 6 }}
      securityContext: {{- mergeOverwrite (include "control-plane-exporter.nonRoot" . | fromYaml) ($pod.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: kube-proxy-relay
          args:
            - relay
            - --web.listen-address=:{{ $pod.port }}
            - --relay.kube-proxy={{ $pod.address }}
            {{- with include "control-plane-exporter.relayTLSArgs" . }}{{ trim . | nindent 12 }}{{ end }}
            {{- with $pod.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - name: https
              containerPort: {{ $pod.port }}
          {{- include "control-plane-exporter.containerFields" (list . $pod (dict "port" "https" "scheme" "HTTPS")) | nindent 10 }}
          {{- if or $tls $pod.extraVolumeMounts }}
          volumeMounts:
            {{- if $tls }}
            - {name: tls, mountPath: /etc/control-plane-tls, readOnly: true}
            {{- end }}
            {{- with $pod.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- end }}
      {{- if or $tls $pod.extraVolumes }}
      volumes:
        {{- if $tls }}{{ include "control-plane-exporter.tlsVolume" (list . "kube-proxy") | nindent 8 }}{{ end }}
        {{- with $pod.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- end }}
{{- end }}
