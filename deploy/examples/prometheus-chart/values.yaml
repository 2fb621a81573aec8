# Written by `make generate` from ../prometheus/prometheus.yml. docs/prometheus.md explains it.
#
# Values for the chart prometheus-community/prometheus. Helm replaces a list or a text
# whole, so if you already set one of these two values, join yours with it.
server:
  extraSecretMounts:
    # deploy/chart makes this Secret in the namespace that its scraper.namespace names.
    - name: control-plane-exporter-scraper
      secretName: control-plane-exporter-scraper
      mountPath: /etc/mount-secret/control-plane-exporter-scraper
      readOnly: true
      # Prometheus must start without it, since it scrapes much else.
      optional: true

# That chart appends this text to its own list of jobs.
extraScrapeConfigs: |
  # By Service name: Kubernetes discovery finds nothing while the API is down.
  - job_name: control-plane-exporter
    static_configs:
      - targets: ["control-plane-exporter.control-plane-exporter.svc:10290"]

  # Prometheus sends a job's credential to all its targets, so each credential
  # has a job. The job names below reach no series: /sd sets `job` per target.
  - job_name: control-plane-token
    http_sd_configs:
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?auth=token
        refresh_interval: 15s
        follow_redirects: false
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=relay&auth=token
        refresh_interval: 15s
        follow_redirects: false
    scheme: https
    follow_redirects: false
    authorization:
      # These servers are not verified, so this token opens only metrics. Never name the scraper's own.
      credentials_file: /etc/mount-secret/control-plane-exporter-scraper/token
    tls_config:
      # The components and the relay sign their own serving certificates.
      insecure_skip_verify: true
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

  - job_name: control-plane-none
    http_sd_configs:
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?auth=none
        refresh_interval: 15s
        follow_redirects: false
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=relay&auth=none
        refresh_interval: 15s
        follow_redirects: false
    follow_redirects: false
    tls_config:
      insecure_skip_verify: true
    relabel_configs: *mark-shared-registry
    metric_relabel_configs: *keep-own-series

  # Has targets only where etcd offers neither a metrics port nor a relay, or
  # where a relay takes only certificates. They are down until you name one.
  - job_name: control-plane-client-cert
    http_sd_configs:
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?auth=client-cert
        refresh_interval: 15s
        follow_redirects: false
      - url: http://control-plane-exporter.control-plane-exporter.svc:10290/sd?component=relay&auth=client-cert
        refresh_interval: 15s
        follow_redirects: false
    follow_redirects: false
    tls_config:
      # cert_file: /etc/prometheus/etcd/client.crt
      # key_file: /etc/prometheus/etcd/client.key
      # Replace with ca_file once one CA has signed all of these targets.
      insecure_skip_verify: true
    relabel_configs: *mark-shared-registry
    metric_relabel_configs: *keep-own-series

  # Has targets only with kubeProxy.enabled.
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
