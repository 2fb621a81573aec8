# The exporter as one cluster check: conf.d/openmetrics.yaml of the Cluster Agent.
# docs/prometheus.md says why these metrics and not the others.
cluster_check: true
init_config: {}
instances:
  - openmetrics_endpoint: http://control-plane-exporter.control-plane-exporter.svc:10290/metrics
    namespace: control_plane
    # The default of 2000 would drop series without a word from about 300 locks on.
    max_returned_metrics: 40000
    # A counter is named without _total, and arrives with .count.
    metrics:
      - control_plane_healthy: healthy
      - control_plane_can_stop: can_stop
      - control_plane_has_leader: has_leader
      - control_plane_leader: leader
      - control_plane_leader_observed_transitions: leader.observed_transitions
      - control_plane_leader_last_failover_seconds: leader.last_failover_seconds
      - control_plane_leaderless_seconds: leaderless_seconds
      - control_plane_leader_wanted: leader.wanted
      - control_plane_leader_expected: leader.expected
      - control_plane_leader_handovers: leader.handovers
      - control_plane_leader_handover_gap_seconds: leader.handover_gap_seconds
      - control_plane_candidate: candidate
      - control_plane_etcd_failures_tolerated: etcd.failures_tolerated
      - control_plane_etcd_member_info: etcd.member_info
      - control_plane_etcd_alarm: etcd.alarm
      - control_plane_etcd_clusters: etcd.clusters
      - control_plane_unelected_info: unelected_info
      - control_plane_target_info: target_info
      - control_plane_target_healthy: target.healthy
      - control_plane_target_cert_expiry_timestamp_seconds: target.cert_expiry_timestamp_seconds
      - control_plane_target_cert_lifetime_seconds: target.cert_lifetime_seconds
      - control_plane_autoscaler_nodes: autoscaler.nodes
      - control_plane_autoscaler_target_nodes: autoscaler.target_nodes
      - control_plane_autoscaler_registered_nodes: autoscaler.registered_nodes
      - control_plane_exporter_source_up: exporter.source_up
      - control_plane_exporter_locks_ignored: exporter.locks_ignored
      - control_plane_exporter_config_last_reload_successful: exporter.config_last_reload_successful
