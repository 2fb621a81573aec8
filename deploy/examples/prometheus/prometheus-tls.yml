# A whole config for Prometheus 2.34 or newer, for the chart with tls.enabled and
# the relay. It verifies every server, and sends no token. Mount the Secret of the
# certificate control-plane-scraper at /etc/prometheus/control-plane-tls.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

# Put mixin/generated/alerts.yaml here, relative to this file.
rule_files:
  - rules/*.yaml

scrape_configs:
  # By Service name: Kubernetes discovery finds nothing while the API is down.
  - job_name: control-plane-exporter
    scheme: https
    follow_redirects: false
    static_configs:
      - targets: ["control-plane-exporter.control-plane-exporter.svc:10290"]
    tls_config: &exporter
      ca_file: /etc/prometheus/control-plane-tls/ca.crt
      server_name: control-plane-exporter

  # The components, through the relays, and the relays themselves.
  # The job names below reach no series: /sd sets `job` per target.
  - job_name: control-plane-relay
    http_sd_configs:
      - url: https://control-plane-exporter.control-plane-exporter.svc:10290/sd?route=relay
        refresh_interval: 15s
        follow_redirects: false
        tls_config: *exporter
      - url: https://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=relay
        refresh_interval: 15s
        follow_redirects: false
        tls_config: *exporter
    scheme: https
    follow_redirects: false
    tls_config:
      ca_file: /etc/prometheus/control-plane-tls/ca.crt
      server_name: control-plane-relay
      cert_file: /etc/prometheus/control-plane-tls/tls.crt
      key_file: /etc/prometheus/control-plane-tls/tls.key
    # On k3s and MicroK8s every port repeats the series of the whole process.
    # These two lists keep each job's own, and change nothing elsewhere.
    relabel_configs: &mark-shared-registry
      - source_labels: [__meta_control_plane_shared_registry]
        regex: "(true)"
        target_label: shared_registry
        action: replace
    metric_relabel_configs: &keep-own-series
      - action: keep
        source_labels: [shared_registry, job, __name__]
        regex: "\
          ;.*|\
          true;control-plane-relay;.*|\
          true;[^;]*;(go|process)_.*|\
          true;kube-etcd[^;]*;(etcd|grpc|os)_.*|\
          true;kube-(scheduler|controller-manager);(leader_election|rest_client)_.*|\
          true;kube-scheduler;scheduler_.*|\
          true;kube-controller-manager;(workqueue|.*controller|.*collector).*"

  # Plain metrics ports that no relay serves, such as those of an external etcd.
  - job_name: control-plane-none
    http_sd_configs:
      - url: https://control-plane-exporter.control-plane-exporter.svc:10290/sd?route=direct&auth=none
        refresh_interval: 15s
        follow_redirects: false
        tls_config: *exporter
    follow_redirects: false
    relabel_configs: *mark-shared-registry
    metric_relabel_configs: *keep-own-series
