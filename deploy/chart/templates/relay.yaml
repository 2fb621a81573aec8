{{- $relay := .Values.relay }}
{{- if and $relay.etcdCerts.enabled (not $relay.enabled) }}
{{- fail "relay.etcdCerts.enabled has no effect without the relay: also set relay.enabled=true" }}
{{- end }}
{{- if $relay.enabled }}
{{- $name := printf "%s-relay" (include "control-plane-exporter.name" .) }}
{{- $account := include "control-plane-exporter.accountName" (list $name $relay.serviceAccount) }}
{{- $tls := (.Values.tls).enabled }}
{{- $keys := dict }}
{{- $context := include "control-plane-exporter.nonRoot" . | fromYaml }}
{{- if $relay.etcdCerts.enabled }}
{{- $keys = include "control-plane-exporter.etcdCerts" . | fromYaml }}
{{- $context = dict "runAsUser" 0 "runAsGroup" 65532 "seccompProfile" $context.seccompProfile }}
{{- end }}
{{- $annotations := deepCopy ($relay.podAnnotations | default dict) }}
{{- if .Values.datadog.enabled }}
{{- $annotations = merge $annotations (dict "ad.datadoghq.com/relay.checks" (include "control-plane-exporter.datadogRelayChecks" .)) }}
{{- end }}
{{- include "control-plane-exporter.account" (list . "relay" $account $relay.serviceAccount) }}
{{- include "control-plane-exporter.roles" (list . "relay" $name $account) }}
---
apiVersion: apps/v1
kind: DaemonSet
{{ include "control-plane-exporter.metadata" (list . "relay" (dict "name" $name)) }}
spec:
  {{- with $relay.updateStrategy }}
  updateStrategy: {{- toYaml . | nindent 4 }}
  {{- end }}
  selector:
    matchLabels: {{- include "control-plane-exporter.selector" (list . "relay") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "control-plane-exporter.labels" (list . "relay" $relay.podLabels) | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote $account }}
      hostNetwork: true
      {{- with include "control-plane-exporter.podFields" (list . $relay) }}{{ trim . | nindent 6 }}{{ end }}
      {{- if not $relay.affinity }}
      affinity:
        nodeAffinity: {{- include "control-plane-exporter.controlPlaneNodes" . | nindent 10 }}
      {{- end }}
      securityContext: {{- mergeOverwrite $context ($relay.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: relay
          args:
            - relay
            - --web.listen-address=:{{ $relay.port }}
            - --relay.state-file=/var/lib/control-plane-exporter/relay.json
            {{- with include "control-plane-exporter.relayTLSArgs" . }}{{ trim . | nindent 12 }}{{ end }}
            {{- with $keys.args }}{{ toYaml . | nindent 12 }}{{ end }}
            {{- with $relay.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - name: https
              containerPort: {{ $relay.port }}
          {{- $env := fromYamlArray "[{name: NODE_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}]" }}
          {{- include "control-plane-exporter.containerFields" (list . $relay (dict "port" "https" "scheme" "HTTPS" "env" $env "capabilities" $keys.capabilities)) | nindent 10 }}
          volumeMounts:
            {{- with $keys.mounts }}{{ toYaml . | nindent 12 }}{{ end }}
            - {name: relay-state, mountPath: /var/lib/control-plane-exporter}
            {{- if $tls }}
            - {name: tls, mountPath: /etc/control-plane-tls, readOnly: true}
            {{- end }}
            {{- with $relay.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        {{- with $keys.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
        - {name: relay-state, emptyDir: {}}
        {{- if $tls }}{{ include "control-plane-exporter.tlsVolume" (list . "relay") | nindent 8 }}{{ end }}
        {{- with $relay.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
