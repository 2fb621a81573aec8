{{- $name := include "control-plane-exporter.name" . }}
{{- $labels := include "control-plane-exporter.labels" (list . "exporter") }}
{{- with .Values.config }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
data:
  config.yaml: | {{- toYaml . | nindent 4 }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
  {{- if .Values.datadog.enabled }}
  annotations:
    ad.datadoghq.com/service.checks: | {{- include "control-plane-exporter.datadogChecks" (list . "exporter.yaml" 10290) | nindent 6 }}
  {{- end }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - name: http
      port: 10290
      targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $labels) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "control-plane-exporter.serviceAccount" . | quote }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with include "control-plane-exporter.scheduling" .Values }}{{ trim . | nindent 6 }}{{ end }}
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
                  matchLabels: {{- $labels | nindent 20 }}
      {{- end }}
      securityContext:
        {{- include "control-plane-exporter.nonRoot" . | nindent 8 }}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: exporter
          {{- include "control-plane-exporter.image" . | nindent 10 }}
          args:
            - serve
            - --sd.file=/var/lib/control-plane-exporter/targets.json
            {{- if .Values.config }}
            - --config.file=/etc/control-plane-exporter/config.yaml
            {{- end }}
            {{- with .Values.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - name: http
              containerPort: 10290
          livenessProbe:
            httpGet: {path: /-/healthy, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /var/lib/control-plane-exporter
            {{- if .Values.config }}
            - name: config
              mountPath: /etc/control-plane-exporter
              readOnly: true
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: state
          emptyDir: {}
        {{- if .Values.config }}
        - name: config
          configMap:
            name: {{ $name }}
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $labels | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{- toYaml .Values.networkPolicy.from | nindent 8 }}
      ports:
        - port: 10290
{{- end }}
