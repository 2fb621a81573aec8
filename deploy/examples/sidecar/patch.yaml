# Adds the exporter to Prometheus' pod, where it needs no Service, DNS or
# network to be reached. Prometheus' config then names 127.0.0.1:10290.
#   kubectl patch statefulset prometheus --patch-file patch.yaml
spec:
  template:
    spec:
      containers:
        # No probes: a sidecar that is not ready would take Prometheus out of its Service.
        - name: control-plane-exporter
          image: control-plane-exporter:0.3.0
          args:
            - serve
            - --web.listen-address=127.0.0.1:10290
            - --sd.file=/var/lib/control-plane-exporter/targets.json
            - --history.file=/var/lib/control-plane-exporter/history.jsonl
          env:
            - {name: GOMEMLIMIT, value: 204MiB}
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: control-plane-exporter
              mountPath: /var/lib/control-plane-exporter
        # Your Prometheus' container, which gets the token that opens only metrics.
        - name: prometheus
          volumeMounts:
            - name: control-plane-exporter-scraper
              mountPath: /etc/mount-secret/control-plane-exporter-scraper
              readOnly: true
      volumes:
        - name: control-plane-exporter-scraper
          secret: {secretName: control-plane-exporter-scraper}
        - name: control-plane-exporter
          emptyDir: {}
