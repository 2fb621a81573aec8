{{- $relay := .Values.relay }}
{{- if and $relay.etcdCerts.enabled (not $relay.enabled) }}
{{- fail "relay.etcdCerts.enabled has no effect without the relay: also set relay.enabled=true" }}
{{- end }}
{{- if $relay.enabled }}
{{- $name := printf "%s-relay" (include "control-plane-exporter.name" .) }}
{{- $labels := include "control-plane-exporter.labels" (list . "relay") }}
{{- $preset := get (.Files.Get "etcd-certs.yaml" | fromYaml) $relay.etcdCerts.preset }}
{{- $directories := $relay.etcdCerts.enabled | ternary ($relay.etcdCerts.directories | default $preset.directories) list }}
{{- $hides := false }}
{{- $roles := list "control-plane" "controlplane" "etcd" }}
{{- /* Newer API servers warn of this label. */}}
{{- if semverCompare "<1.24-0" .Capabilities.KubeVersion.Version }}{{ $roles = append $roles "master" }}{{ end }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      {{- if .Values.datadog.enabled }}
      annotations:
        ad.datadoghq.com/relay.checks: | {{- include "control-plane-exporter.datadogChecks" (list . "relay.yaml" $relay.port) | nindent 10 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      hostNetwork: true
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with include "control-plane-exporter.scheduling" $relay }}{{ trim . | nindent 6 }}{{ end }}
      {{- if not $relay.affinity }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              {{- range $roles }}
              - matchExpressions:
                  - {key: node-role.kubernetes.io/{{ . }}, operator: Exists}
              {{- end }}
      {{- end }}
      securityContext:
        {{- if $directories }}
        runAsUser: 0
        runAsGroup: 65532
        {{- else }}
        {{- include "control-plane-exporter.nonRoot" . | nindent 8 }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: relay
          {{- include "control-plane-exporter.image" . | nindent 10 }}
          args:
            - relay
            - --web.listen-address=:{{ $relay.port }}
            {{- range $directories }}
            - {{ printf "--relay.pki-dir=%s" .path | quote }}
            {{- end }}
            {{- with $relay.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          ports:
            - name: https
              containerPort: {{ $relay.port }}
          livenessProbe:
            httpGet: {path: /-/healthy, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /-/ready, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- with $relay.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              {{- /* Not DAC_READ_SEARCH: it opens files by handle, outside the mounts too. */}}
              {{- if and $directories $preset.foreignOwner }}
              add: [DAC_OVERRIDE]
              {{- end }}
          {{- if or $directories $relay.extraVolumeMounts }}
          volumeMounts:
            {{- range $index, $directory := $directories }}
            - {name: pki-{{ $index }}, mountPath: {{ quote .path }}, readOnly: true}
            {{- range .hide }}
            {{- $hides = true }}
            - {name: cover, subPath: cover, mountPath: {{ printf "%s/%s" $directory.path . | clean | quote }}, readOnly: true}
            {{- end }}
            {{- end }}
            {{- with $relay.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- end }}
      {{- if or $directories $relay.extraVolumes }}
      volumes:
        {{- range $index, $_ := $directories }}
        - name: pki-{{ $index }}
          hostPath: {path: {{ quote .path }}, type: Directory}
        {{- end }}
        {{- if $hides }}
        # Any harmless file will do to cover a key.
        - name: cover
          downwardAPI:
            items:
              - path: cover
                fieldRef: {fieldPath: metadata.name}
        {{- end }}
        {{- with $relay.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- end }}
{{- end }}
