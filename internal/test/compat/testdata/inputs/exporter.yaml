# Every key of the exporter's config in any release. Add to it, but remove nothing.
elections:
  include: ['^shop/']
  exclude: ['^ci-\d+/']
  names: {kube-system/my-lock: kube-scheduler}
  expect: [shop/shop-lock]
  legacy_namespaces: [istio-system]
  max_locks: 100
  max_locks_per_namespace: 10
  max_workloads: 10
  max_candidates: 100
autoscaler: {status_configmap: kube-system/status}
etcd: {metrics_ports: [2381]}
targets:
  - component: etcd
    scheme: https
    auth: client-cert
    static_configs: [{targets: ["192.0.2.1:2379"], labels: {zone: a}}]
    file_sd_configs: [{files: [etcd.json], refresh_interval: 1m}]
    dns_sd_configs: [{names: [etcd.example.com], type: A, port: 2379, refresh_interval: 1m}]
exclude_targets:
  - {component: etcd, job: kube-etcd-events, instance: "192.0.2.2:2379", node: cp2}
relays:
  - address: 192.0.2.1:10291
    tls_config: {ca_file: ca.crt, cert_file: tls.crt, key_file: tls.key, server_name: relay, insecure_skip_verify: false}
