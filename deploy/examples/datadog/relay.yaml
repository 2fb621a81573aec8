# The relay, and a few custom metrics of the components: conf.d/openmetrics.d/relay.yaml
# of the Agent on each control-plane node. docs/prometheus.md explains the rest.
# Matches a pod annotated ad.datadoghq.com/relay.check.id: control-plane-relay.
ad_identifiers: [control-plane-relay]
init_config: {}
instances:
  - openmetrics_endpoint: https://%%host%%:10291/metrics
    namespace: control_plane
    # The relay signs its own serving certificate.
    tls_verify: false
    tls_ignore_warning: true
    auth_token: &token
      reader: {type: file, path: /etc/mount-secret/control-plane-exporter-scraper/token}
      writer: {type: header, name: Authorization, value: Bearer <TOKEN>}
    metrics:
      - control_plane_relay_upstream_errors: relay.upstream_errors
      - control_plane_relay_client_cert_expiry_timestamp_seconds: relay.client_cert_expiry_timestamp_seconds

  - openmetrics_endpoint: https://%%host%%:10291/metrics/kube-scheduler
    namespace: control_plane.scheduler
    tls_verify: false
    tls_ignore_warning: true
    auth_token: *token
    metrics:
      - leader_election_master_status: leader_election_status
      - scheduler_pending_pods: pending_pods

  - openmetrics_endpoint: https://%%host%%:10291/metrics/kube-controller-manager
    namespace: control_plane.controller_manager
    tls_verify: false
    tls_ignore_warning: true
    auth_token: *token
    metrics:
      - leader_election_master_status: leader_election_status
      - workqueue_depth: workqueue.depth

  - openmetrics_endpoint: https://%%host%%:10291/metrics/kube-etcd
    namespace: control_plane.etcd
    tls_verify: false
    tls_ignore_warning: true
    auth_token: *token
    metrics:
      - etcd_server_has_leader: has_leader
      - etcd_server_is_leader: is_leader
      - etcd_server_leader_changes_seen: leader_changes_seen
      - etcd_server_proposals_failed: proposals_failed
      - etcd_server_quota_backend_bytes: quota_backend_bytes
      - etcd_mvcc_db_total_size_in_bytes: db_size_bytes
