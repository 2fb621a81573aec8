# The job for the chart's kubeProxy.enabled. Add it to those of prometheus.yml.
# Prometheus must be allowed to list and watch the pods of the chart's namespace.
scrape_configs:
  - job_name: kube-proxy
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [control-plane-exporter]
        selectors:
          - role: pod
            label: app.kubernetes.io/name=control-plane-exporter,app.kubernetes.io/component=kube-proxy
    scheme: https
    metrics_path: /metrics/kube-proxy
    follow_redirects: false
    authorization:
      credentials_file: /etc/mount-secret/control-plane-exporter-scraper/token
    tls_config:
      insecure_skip_verify: true
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: node
