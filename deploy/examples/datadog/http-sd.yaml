# For the Cluster Agent's datadog.yaml. It makes a cluster check of each target
# that the exporter lists. The Agent takes only a target's host and port, so each
# component and route has an entry, and a filter where the scheme or path can differ.
# Set the chart's scraper.namespace to the Agent's namespace, and mount the Secret
# control-plane-exporter-scraper at /etc/mount-secret/control-plane-exporter-scraper wherever cluster checks run.
config_providers:
  - {name: prometheus_http_sd, polling: true}
prometheus_http_sd:
  configs:
    # Components that can be reached directly.
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-scheduler&route=direct&auth=token
      check_template: >-
        {"name": "kube_scheduler", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/metrics",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false}]}
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-controller-manager&route=direct&auth=token
      check_template: >-
        {"name": "kube_controller_manager", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/metrics",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false}]}
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=etcd&route=direct&auth=none
      exclude_filter: target.labels["__scheme__"] != "http"
      check_template: >-
        {"name": "etcd", "init_config": {}, "instances": [{"prometheus_url": "http://%%host%%:%%port%%/metrics",
        "leader_tag": false}]}

    # Through the relay. Remove these three if the chart's annotations are on, or all is counted twice.
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-scheduler&route=relay
      check_template: >-
        {"name": "kube_scheduler", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/metrics/kube-scheduler",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false}]}
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-controller-manager&route=relay
      check_template: >-
        {"name": "kube_controller_manager", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/metrics/kube-controller-manager",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false}]}
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=etcd&route=relay
      exclude_filter: target.labels["__metrics_path__"] != "/metrics/kube-etcd"
      check_template: >-
        {"name": "etcd", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/metrics/kube-etcd",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false, "leader_tag": false}]}

    # EKS, which answers 406 to the check's usual Accept header.
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-scheduler&route=apiserver
      check_template: >-
        {"name": "kube_scheduler", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/apis/metrics.eks.amazonaws.com/v1/ksh/container/metrics",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false, "extra_headers": {"Accept": "*/*"}}]}
    - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=kube-controller-manager&route=apiserver
      check_template: >-
        {"name": "kube_controller_manager", "init_config": {}, "instances": [{"prometheus_url": "https://%%host%%:%%port%%/apis/metrics.eks.amazonaws.com/v1/kcm/container/metrics",
        "bearer_token_auth": true, "bearer_token_path": "/etc/mount-secret/control-plane-exporter-scraper/token",
        "ssl_verify": false, "extra_headers": {"Accept": "*/*"}}]}
