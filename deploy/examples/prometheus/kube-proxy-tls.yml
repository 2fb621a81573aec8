# The job for the chart's kubeProxy.enabled with tls.enabled. Add it to those of prometheus-tls.yml.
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
    tls_config:
      ca_file: /etc/prometheus/control-plane-tls/ca.crt
      server_name: control-plane-kube-proxy
      cert_file: /etc/prometheus/control-plane-tls/tls.crt
      key_file: /etc/prometheus/control-plane-tls/tls.key
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_node_name]
        target_label: node
