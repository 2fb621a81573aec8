groups:
- name: "control-plane-elections"
  rules:
  - alert: "ControlPlaneNoLeader"
    annotations:
      description: "{{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has had no leader for over 2m.{{ range printf `topk(1, control_plane_leader{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q})` $labels.cluster $labels.component | query | sortByLabel \"holder\" }} Its last holder was {{ .Labels.holder }}.{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanenoleader"
      summary: "A core control-plane component has no leader."
    expr: |
      (
        max by (cluster, component) (control_plane_has_leader{job="control-plane-exporter", component=~"kube-scheduler|kube-controller-manager"}) == 0
        unless on (cluster) ALERTS{alertname="ControlPlaneEtcdAlarm", component="etcd"}
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component) (ALERTS{alertname="ControlPlaneNoLeader", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_has_leader{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_has_leader{job="control-plane-exporter"})
        unless on (cluster) max by (cluster) (control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"}) == 0
      )
    for: "2m"
    labels:
      severity: "critical"
  - alert: "ControlPlaneControllerNoLeader"
    annotations:
      description: "{{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has had no leader for over 10m.{{ range printf `topk(1, control_plane_leader{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q})` $labels.cluster $labels.component | query | sortByLabel \"holder\" }} Its last holder was {{ .Labels.holder }}.{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanecontrollernoleader"
      summary: "A controller has no leader."
    expr: |
      (
        (
          topk by (cluster, component) (1, max by (cluster, component, namespace) (label_replace(
            control_plane_leader_info{job="control-plane-exporter", component!~"kube-scheduler|kube-controller-manager"}
            or on (cluster, component) last_over_time(control_plane_leader_info{job="control-plane-exporter", component!~"kube-scheduler|kube-controller-manager|.+/.+"}[1d]),
          "namespace", "$1", "lock_namespace", "(.*)")))
          or on (cluster, component) label_replace(max by (cluster, component) (control_plane_leader_wanted{job="control-plane-exporter"} or control_plane_leader_expected{job="control-plane-exporter"}), "namespace", "$1", "component", "(.+)/.+")
          or on (cluster, component) max by (cluster, component) (control_plane_has_leader{job="control-plane-exporter"})
        ) and on (cluster, component) (
          max by (cluster, component) (control_plane_has_leader{job="control-plane-exporter", component!~"kube-scheduler|kube-controller-manager|etcd|etcd-events"}) == 0
          # Other etcd clusters are told by their members, since a lock may be named etcd-operator.
          unless on (cluster, component) control_plane_etcd_member_info{job="control-plane-exporter"}
          unless on (cluster) ALERTS{alertname="ControlPlaneEtcdAlarm", component="etcd"}
          unless (max by (cluster, component) (control_plane_leader_wanted{job="control-plane-exporter"}) or max by (cluster, component) (last_over_time(control_plane_leader_wanted{job="control-plane-exporter"}[2m]))) == 0
          unless (
            time() - max by (cluster, component) (control_plane_leader_renew_timestamp_seconds{job="control-plane-exporter"}) > 86400
            unless (max by (cluster, component) (control_plane_leader_wanted{job="control-plane-exporter"}) or max by (cluster, component) (last_over_time(control_plane_leader_wanted{job="control-plane-exporter"}[2m]))) == 1
          )
        )
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, namespace) (ALERTS{alertname="ControlPlaneControllerNoLeader", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_has_leader{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_has_leader{job="control-plane-exporter"})
        unless on (cluster) max by (cluster) (control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"}) == 0
      )
    for: "10m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneSplitBrain"
    annotations:
      description: "{{ if match \"^etcd\" $labels.component }}The members of {{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} have split into separate clusters, each with its own data.{{ else }}Several instances of {{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} act as its leader:{{ range printf `max by (instance) (leader_election_master_status{job=~\"kube-scheduler|kube-controller-manager|cloud-controller-manager|cluster-autoscaler\", cluster=%[1]q, name=%[2]q}) == 1` $labels.cluster $labels.component | query | sortByLabel \"instance\" }} {{ .Labels.instance }}{{ end }}{{ range printf `max by (holder) (control_plane_unelected_info{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q})` $labels.cluster $labels.component | query | sortByLabel \"holder\" }} {{ .Labels.holder }}{{ end }}{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanesplitbrain"
      summary: "Several instances of one component are active at once."
    expr: |
      (
        max by (cluster, component) (label_replace(
          count by (cluster, job, name) (
            max by (cluster, job, name, instance) (leader_election_master_status{job=~"kube-scheduler|kube-controller-manager|cloud-controller-manager|cluster-autoscaler", name!=""}) == 1
          ),
        "component", "$1", "name", "(.*)")) > 1
        or
        count by (cluster, component) (
          max by (cluster, component, holder, holder_instance) (control_plane_unelected_info{job="control-plane-exporter"})
        ) > 1
        or
        max by (cluster, component) (control_plane_etcd_clusters{job="control-plane-exporter"}) > 1
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component) (ALERTS{alertname="ControlPlaneSplitBrain", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_unelected_info{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_unelected_info{job="control-plane-exporter"} or last_over_time(control_plane_etcd_clusters{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_etcd_clusters{job="control-plane-exporter"})
      )
    for: "5m"
    labels:
      severity: "critical"
- name: "control-plane-flapping"
  rules:
  - alert: "ControlPlaneLeaderFlapping"
    annotations:
      description: "{{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} {{ with printf `count by (cause) (control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} > 0 unless control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} == control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} offset 1h or last_over_time(control_plane_leader_handover_timestamp_seconds{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"}[1h])) or on () count by (cause) (control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} > 0 unless control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} == control_plane_leader_handovers_total{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"} offset 1d or last_over_time(control_plane_leader_handover_timestamp_seconds{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, cause!~\"released|stopped\"}[1d]))` $labels.cluster $labels.component | query | sortByLabel \"cause\" }}lost its leader over 2 times in an hour, or over 8 times in a day. Causes:{{ range $i, $_ := . }}{{ if $i }},{{ end }} {{ .Labels.cause }}{{ end }}.{{ else }}changed leader over 3 times in an hour, or over 8 times in a day.{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneleaderflapping"
      summary: "A component keeps changing its leader."
    expr: |
      (
        topk by (cluster, component) (1, max by (cluster, component, namespace) (label_replace(
          control_plane_leader_info{job="control-plane-exporter", component!~"kube-scheduler|kube-controller-manager"}
          or on (cluster, component) last_over_time(control_plane_leader_info{job="control-plane-exporter", component!~"kube-scheduler|kube-controller-manager|.+/.+"}[1d]),
        "namespace", "$1", "lock_namespace", "(.*)")))
        or on (cluster, component) label_replace(max by (cluster, component) (last_over_time(control_plane_leader_handovers_total{job="control-plane-exporter"}[1d])), "namespace", "$1", "component", "(.+)/.+")
        or on (cluster, component) max by (cluster, component) (last_over_time(control_plane_leader_observed_transitions_total{job="control-plane-exporter"}[1d]))
      ) and on (cluster, component) (
        (
          # Each handover has a series, with the same term in every replica.
          count by (cluster, component) (
            max by (cluster, component, term) (last_over_time(control_plane_leader_handover_timestamp_seconds{job="control-plane-exporter", cause!~"released|stopped"}[1h]))
            > time() - 3600
          ) > 2
          or
          # What one process saw. floor() undoes the extrapolation of increase().
          max by (cluster, component) (
            sum by (cluster, component, job, instance) (floor(increase(control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"}[1h])))
            unless on (cluster, instance) changes(process_start_time_seconds{job="control-plane-exporter"}[1h]) > 0
          ) > 2
          or
          # Across restarts and rollouts: the rises of the highest counter, step by step.
          sum_over_time((
            max by (cluster, component) (
              sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"}) and sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"} offset 1m or 0 * control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 1m)
              unless on (cluster, instance) process_start_time_seconds{job="control-plane-exporter"} != process_start_time_seconds{job="control-plane-exporter"} offset 1m
            ) - max by (cluster, component) (sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"} offset 1m or 0 * control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 1m)) > 0
          )[1h:1m]) > 2
        ) or (
          # What one process saw. floor() undoes the extrapolation of increase().
          max by (cluster, component) (
            sum by (cluster, component, job, instance) (floor(increase(control_plane_leader_observed_transitions_total{job="control-plane-exporter"}[1h])))
            unless on (cluster, instance) changes(process_start_time_seconds{job="control-plane-exporter"}[1h]) > 0
          ) > 3
          or
          # Across restarts and rollouts: the rises of the highest counter, step by step.
          sum_over_time((
            max by (cluster, component) (
              sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"}) and sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 1m)
              unless on (cluster, instance) process_start_time_seconds{job="control-plane-exporter"} != process_start_time_seconds{job="control-plane-exporter"} offset 1m
            ) - max by (cluster, component) (sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 1m)) > 0
          )[1h:1m]) > 3
        ) unless on (cluster, component) last_over_time(control_plane_leader_handovers_total{job="control-plane-exporter"}[1h])
        or
        (
          # Each handover has a series, with the same term in every replica.
          count by (cluster, component) (
            max by (cluster, component, term) (last_over_time(control_plane_leader_handover_timestamp_seconds{job="control-plane-exporter", cause!~"released|stopped"}[1d]))
            > time() - 86400
          ) > 8
          or
          # What one process saw. floor() undoes the extrapolation of increase().
          max by (cluster, component) (
            sum by (cluster, component, job, instance) (floor(increase(control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"}[1d])))
            unless on (cluster, instance) changes(process_start_time_seconds{job="control-plane-exporter"}[1d]) > 0
          ) > 8
          or
          # Across restarts and rollouts: the rises of the highest counter, step by step.
          sum_over_time((
            max by (cluster, component) (
              sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"}) and sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"} offset 5m or 0 * control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 5m)
              unless on (cluster, instance) process_start_time_seconds{job="control-plane-exporter"} != process_start_time_seconds{job="control-plane-exporter"} offset 5m
            ) - max by (cluster, component) (sum by (cluster, component, job, instance) (control_plane_leader_handovers_total{job="control-plane-exporter", cause!~"released|stopped"} offset 5m or 0 * control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 5m)) > 0
          )[1d:5m]) > 8
        ) or (
          # What one process saw. floor() undoes the extrapolation of increase().
          max by (cluster, component) (
            sum by (cluster, component, job, instance) (floor(increase(control_plane_leader_observed_transitions_total{job="control-plane-exporter"}[1d])))
            unless on (cluster, instance) changes(process_start_time_seconds{job="control-plane-exporter"}[1d]) > 0
          ) > 8
          or
          # Across restarts and rollouts: the rises of the highest counter, step by step.
          sum_over_time((
            max by (cluster, component) (
              sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"}) and sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 5m)
              unless on (cluster, instance) process_start_time_seconds{job="control-plane-exporter"} != process_start_time_seconds{job="control-plane-exporter"} offset 5m
            ) - max by (cluster, component) (sum by (cluster, component, job, instance) (control_plane_leader_observed_transitions_total{job="control-plane-exporter"} offset 5m)) > 0
          )[1d:5m]) > 8
        ) unless on (cluster, component) last_over_time(control_plane_leader_handovers_total{job="control-plane-exporter"}[1d])
      )
    for: "1m"
    labels:
      severity: "warning"
- name: "control-plane-etcd"
  rules:
  - alert: "ControlPlaneEtcdNoQuorum"
    annotations:
      description: "{{ if gt $value 0.0 }}{{ $value | humanizePercentage }}{{ else }}Too many{{ end }} of the members of {{ $labels.job }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} are down or see no leader."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneetcdnoquorum"
      summary: "An etcd cluster has lost quorum."
    expr: |
      (
        count by (cluster, job) (
          max by (cluster, job, instance) (
            label_replace(label_replace(
              max without (job, instance) (control_plane_target_info{job="control-plane-exporter", component="etcd"}),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"} and on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"}
          )
          unless on (cluster, job, instance) last_over_time(etcd_server_is_learner{job=~"kube-etcd.*"}[1d]) == 1
          and on (cluster, job, instance) (up{job=~"kube-etcd.*"} == 0 or etcd_server_has_leader{job=~"kube-etcd.*"} == 0)
          # EKS serves etcd's metrics at each address of its API. Those are no members.
          unless on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd", route="apiserver"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
        ) / count by (cluster, job) (
          max by (cluster, job, instance) (
            label_replace(label_replace(
              max without (job, instance) (control_plane_target_info{job="control-plane-exporter", component="etcd"}),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"} and on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"}
          )
          unless on (cluster, job, instance) last_over_time(etcd_server_is_learner{job=~"kube-etcd.*"}[1d]) == 1
        ) >= 0.5
        # An etcd that never answered says nothing about its quorum.
        and on (cluster, job) (
          max_over_time(up{job=~"kube-etcd.*"}[1d]) == 1
          or ALERTS{alertname="ControlPlaneEtcdNoQuorum", alertstate="firing"}
        )
        # Scrapes can count a learner as a voter. A leader that commits has its quorum, whatever they say.
        unless on (cluster, job) (
          etcd_server_is_leader{job=~"kube-etcd.*"} == 1
          and changes(etcd_server_proposals_committed_total{job=~"kube-etcd.*"}[2m]) > 0
        )
        # So has one that the exporter vouches for, which takes a read through the quorum.
        unless max by (cluster, job) (label_replace(max by (cluster, component) (control_plane_has_leader{job="control-plane-exporter"} and on (cluster, component) control_plane_etcd_member_info{job="control-plane-exporter"}), "job", "kube-$1", "component", "(.*)")) == 1
        or max by (cluster, job) (label_replace(max by (cluster, component) (control_plane_etcd_failures_tolerated{job="control-plane-exporter"}), "job", "kube-$1", "component", "(.*)")) < 0
        or max by (cluster, job) (label_replace(max by (cluster, component) (control_plane_has_leader{job="control-plane-exporter"} and on (cluster, component) control_plane_etcd_member_info{job="control-plane-exporter"}), "job", "kube-$1", "component", "(.*)")) == 0
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, job) (ALERTS{alertname="ControlPlaneEtcdNoQuorum", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_etcd_member_info{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_etcd_member_info{job="control-plane-exporter"})
      )
    for: "2m"
    labels:
      severity: "critical"
  - alert: "ControlPlaneEtcdAlarm"
    annotations:
      description: "{{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has raised an alarm{{ with printf `max by (alarm) (control_plane_etcd_alarm{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, alarm!=\"unknown\"}) == 1` $labels.cluster $labels.component | query | sortByLabel \"alarm\" }} ({{ range $i, $_ := . }}{{ if $i }}, {{ end }}{{ .Labels.alarm }}{{ end }}){{ end }}, and refuses writes until it is disarmed."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneetcdalarm"
      summary: "An etcd cluster has raised an alarm, and refuses writes."
    expr: |
      (
        label_replace(max by (cluster, component) (control_plane_etcd_alarm{job="control-plane-exporter"}) == 1, "job", "kube-$1", "component", "(.*)")
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job) (ALERTS{alertname="ControlPlaneEtcdAlarm", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_etcd_member_info{job="control-plane-exporter", role!~"unchecked|member"}[2m]) unless on (cluster, component) control_plane_etcd_member_info{job="control-plane-exporter", role!~"unchecked|member"})
      )
    for: "1m"
    labels:
      severity: "critical"
- name: "control-plane-targets"
  rules:
  - alert: "ControlPlaneEtcdQuorumAtRisk"
    annotations:
      description: "{{ $labels.component }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has had no failure to spare for 15m.{{ range printf `max by (target_instance, target_node, role) (control_plane_etcd_member_info{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q, role=~\"down|isolated|stalled\"})` $labels.cluster $labels.component | query | sortByLabel \"target_instance\" }} {{ or .Labels.target_node .Labels.target_instance \"A member\" }} is {{ .Labels.role }}.{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneetcdquorumatrisk"
      summary: "An etcd cluster would lose quorum with one more failure."
    expr: |
      (
        label_replace(
          max by (cluster, component) (control_plane_etcd_failures_tolerated{job="control-plane-exporter"}) == 0
          # A single member never has a failure to spare.
          and on (cluster, component) count by (cluster, component, job, instance) (control_plane_etcd_member_info{job="control-plane-exporter", role!="learner"}) > 1,
        "job", "kube-$1", "component", "(.*)")
        or
        # While the exporter is away, the scrapes say whether as many voters have failed as may.
        label_replace(count by (cluster, job) (
          max by (cluster, job, instance) (
            label_replace(label_replace(
              max without (job, instance) (control_plane_target_info{job="control-plane-exporter", component="etcd"}),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"} and on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"}
          )
          unless on (cluster, job, instance) last_over_time(etcd_server_is_learner{job=~"kube-etcd.*"}[1d]) == 1
          and on (cluster, job, instance) (up{job=~"kube-etcd.*"} == 0 or etcd_server_has_leader{job=~"kube-etcd.*"} == 0)
          # EKS serves etcd's metrics at each address of its API. Those are no members.
          unless on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd", route="apiserver"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
          and on (cluster, job, instance) max_over_time(up{job=~"kube-etcd.*"}[1d]) == 1
        ) == floor((count by (cluster, job) (
          max by (cluster, job, instance) (
            label_replace(label_replace(
              max without (job, instance) (control_plane_target_info{job="control-plane-exporter", component="etcd"}),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"} and on (cluster, job, instance) label_replace(label_replace(
              max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", component="etcd"}[1d])),
            "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
            or on (cluster, job) up{job=~"kube-etcd.*"}
          )
          unless on (cluster, job, instance) last_over_time(etcd_server_is_learner{job=~"kube-etcd.*"}[1d]) == 1
          and on (cluster, job, instance) max_over_time(up{job=~"kube-etcd.*"}[1d]) == 1
        ) - 1) / 2), "component", "$1", "job", "(?:kube-)?(.*)")
        unless on (cluster, component) control_plane_etcd_member_info{job="control-plane-exporter"}
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job) (ALERTS{alertname="ControlPlaneEtcdQuorumAtRisk", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_etcd_failures_tolerated{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_etcd_failures_tolerated{job="control-plane-exporter"})
      )
    for: "15m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneTargetDown"
    annotations:
      description: "{{ $labels.job }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} fails its scrapes, or its static pod is gone."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanetargetdown"
      summary: "A control-plane target is down."
    expr: |
      (
        max by (cluster, component, job, instance, target_node) (
          label_replace(label_replace(
            max without (job, instance) (control_plane_target_info{job="control-plane-exporter", route!="none"}),
          "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
          and on (cluster, job, instance) up == 0
          or
          label_replace(label_replace(
            max without (job, instance) (control_plane_target_info{job="control-plane-exporter", problem="missing"}),
          "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
          or
          # The exporter may have died with the target. Its last list gives the same labels, so the wait goes on.
          label_replace(label_replace(
            max without (job, instance) (last_over_time(control_plane_target_info{job="control-plane-exporter", route!="none", target_node!=""}[1d])
            or on (cluster, target_job, target_instance) last_over_time(control_plane_target_info{job="control-plane-exporter", route!="none"}[1d])),
          "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
          and on (cluster, job, instance) up == 0
          unless on (cluster, component) control_plane_target_info{job="control-plane-exporter"}
          or
          # With no list to remember, any target that used to answer counts.
          label_replace(label_replace(
            up{job=~"kube-scheduler|kube-controller-manager|cloud-controller-manager|cluster-autoscaler"} == 0 and max_over_time(up{job=~"kube-scheduler|kube-controller-manager|cloud-controller-manager|cluster-autoscaler"}[1d]) == 1
            or up{job=~"kube-etcd.*"} == 0 and max_over_time(up{job=~"kube-etcd.*"}[1d]) == 1,
          "component", "$1", "job", "(.*)"), "component", "etcd", "job", ".*etcd.*")
          unless on (cluster) (last_over_time(control_plane_target_info{job="control-plane-exporter"}[1d]) or up{job="control-plane-exporter"} == 1)
        )
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job, instance, target_node) (ALERTS{alertname="ControlPlaneTargetDown", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_target_info{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_target_info{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneTargetNotScraped"
    annotations:
      description: "{{ $labels.job }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} is listed, but no scrape job picks it up."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanetargetnotscraped"
      summary: "Prometheus does not scrape a control-plane target."
    expr: |
      (
        max by (cluster, component, job, instance, target_node) (
          label_replace(label_replace(
            max without (job, instance) (control_plane_target_info{job="control-plane-exporter", problem!="loopback"}),
          "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
        ) unless on (cluster, job, instance) up
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job, instance, target_node) (ALERTS{alertname="ControlPlaneTargetNotScraped", alertstate="firing", severity="warning"})
        and on (cluster) (last_over_time(control_plane_target_info{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_target_info{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneTargetNotScraped"
    annotations:
      description: "{{ $labels.job }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} listens only on loopback. Turn on the relay to scrape it."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanetargetnotscraped"
      summary: "Prometheus does not scrape a control-plane target."
    expr: |
      (
        max by (cluster, component, job, instance, target_node) (
          label_replace(label_replace(
            max without (job, instance) (control_plane_target_info{job="control-plane-exporter", problem="loopback"}),
          "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
        ) unless on (cluster, job, instance) up
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job, instance, target_node) (ALERTS{alertname="ControlPlaneTargetNotScraped", alertstate="firing", severity="info"})
        and on (cluster) (last_over_time(control_plane_target_info{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_target_info{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "info"
- name: "control-plane-instances"
  rules:
  - alert: "ControlPlaneInstanceFailing"
    annotations:
      description: "{{ $labels.component }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has been failing for 10m.{{ range printf `max by (component) (control_plane_etcd_failures_tolerated{job=\"control-plane-exporter\", cluster=%[1]q, component=%[2]q}) == 0` $labels.cluster $labels.component | query | sortByLabel \"component\" }} Its etcd cluster has no failure to spare.{{ end }}"
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneinstancefailing"
      summary: "An instance of the control plane is failing."
    expr: |
      (
        max by (cluster, component, job, instance, target_node) (label_replace(label_replace(label_replace(label_replace(
          max without (job, instance) (control_plane_target_healthy{job="control-plane-exporter"}),
        "instance", "$1", "target_instance", "(.*)"), "job", "$1", "component", "(.*)"),
        "job", "kube-$1", "component", "(etcd.*)"), "job", "apiserver", "component", "kube-apiserver")) == 0
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job, instance, target_node) (ALERTS{alertname="ControlPlaneInstanceFailing", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_target_healthy{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_target_healthy{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneCertificateExpiring"
    annotations:
      description: "The certificate of {{ $labels.component }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} {{ if gt $value 0.0 }}expires in {{ $value | humanizeDuration }}{{ else if lt $value 0.0 }}has expired{{ else }}needs renewing{{ end }}."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanecertificateexpiring"
      summary: "A certificate of the control plane is about to expire."
    expr: |
      (
        min by (cluster, component, job, instance, target_node) (label_replace(label_replace(label_replace(label_replace(
          min without (job, instance) (control_plane_target_cert_expiry_timestamp_seconds{job="control-plane-exporter"} - time() < 2419200 < 0.1 * control_plane_target_cert_lifetime_seconds{job="control-plane-exporter"}),
        "instance", "$1", "target_instance", "(.*)"), "job", "$1", "component", "(.*)"),
        "job", "kube-$1", "component", "(etcd.*)"), "job", "apiserver", "component", "kube-apiserver"))
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, component, job, instance, target_node) (ALERTS{alertname="ControlPlaneCertificateExpiring", alertstate="firing"})
        and on (cluster, component) (last_over_time(control_plane_target_cert_expiry_timestamp_seconds{job="control-plane-exporter"}[2m]) unless on (cluster, component) control_plane_target_cert_expiry_timestamp_seconds{job="control-plane-exporter"})
      )
    for: "5m"
    labels:
      severity: "warning"
- name: "control-plane-guard"
  rules:
  - alert: "ControlPlaneGuardIncomplete"
    annotations:
      description: "There is not one guard for each control-plane Node{{ with $labels.cluster }} in cluster {{ . }}{{ end }}, so a drain may pass unchecked, or none at all."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneguardincomplete"
      summary: "The guard does not match the control-plane Nodes."
    expr: |
      (
        max by (cluster) (control_plane_guard_complete{job="control-plane-exporter"}) == 0
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster) (ALERTS{alertname="ControlPlaneGuardIncomplete", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_guard_complete{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_guard_complete{job="control-plane-exporter"})
      )
    for: "15m"
    labels:
      severity: "warning"
- name: "control-plane-autoscaler"
  rules:
  - alert: "ControlPlaneNodesNotRegistering"
    annotations:
      description: "Node group {{ $labels.node_group }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has machines that do not register as Nodes."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanenodesnotregistering"
      summary: "New machines do not join the cluster."
    expr: |
      (
        (
          max by (cluster, node_group) (control_plane_autoscaler_target_nodes{job="control-plane-exporter"} > control_plane_autoscaler_registered_nodes{job="control-plane-exporter"})
          unless
          max by (cluster, node_group) (control_plane_autoscaler_registered_nodes{job="control-plane-exporter"})
          > min by (cluster, node_group) (min_over_time(control_plane_autoscaler_registered_nodes{job="control-plane-exporter"}[10m]))
          or
          max by (cluster, node_group) (control_plane_autoscaler_nodes{job="control-plane-exporter", state="long_unregistered"}) > 0
        )
        # A stopped autoscaler leaves its last status behind.
        unless on (cluster)
        time() - max by (cluster) (control_plane_autoscaler_status_timestamp_seconds{job="control-plane-exporter"}) > 600
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, node_group) (ALERTS{alertname="ControlPlaneNodesNotRegistering", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_autoscaler_registered_nodes{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_autoscaler_registered_nodes{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "warning"
- name: "control-plane-relay"
  rules:
  - alert: "ControlPlaneRelayFailing"
    annotations:
      description: "The relay at {{ $labels.instance }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} cannot set up TLS with {{ $labels.upstream }}: {{ $labels.reason }}."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanerelayfailing"
      summary: "A relay cannot set up TLS with its upstream."
    expr: |
      sum by (cluster, instance, upstream, reason) (
        rate(control_plane_relay_upstream_errors_total{job="control-plane-relay", reason=~"untrusted_ca|wrong_name|expired_certificate|certificate_rejected|no_credential"}[5m])
      ) > 0
    for: "10m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneRelayCertificateExpiring"
    annotations:
      description: "The certificate that the relay at {{ $labels.instance }}{{ with $labels.cluster }} in cluster {{ . }}{{ end }} shows to {{ $labels.upstream }} {{ if gt $value 0.0 }}expires in {{ $value | humanizeDuration }}{{ else }}has expired{{ end }}."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplanerelaycertificateexpiring"
      summary: "The etcd client certificate that a relay uses is about to expire."
    expr: |
      min by (cluster, instance, upstream) (control_plane_relay_client_cert_expiry_timestamp_seconds{job="control-plane-relay"})
      - time() < 604800
    for: "5m"
    labels:
      severity: "warning"
- name: "control-plane-exporter"
  rules:
  - alert: "ControlPlaneAPIUnreachable"
    annotations:
      description: "No replica of control-plane-exporter{{ with $labels.cluster }} in cluster {{ . }}{{ end }} has been able to read Leases from the API server for 5m. Who leads is unknown."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneapiunreachable"
      summary: "The Kubernetes API does not answer."
    expr: |
      (
        max by (cluster) (control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"}) == 0
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster) (ALERTS{alertname="ControlPlaneAPIUnreachable", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"}[2m]) unless on (cluster) control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"})
      )
    for: "5m"
    labels:
      severity: "critical"
  - alert: "ControlPlaneExporterDown"
    annotations:
      description: "No replica of control-plane-exporter{{ with $labels.cluster }} in cluster {{ . }}{{ end }} is up. Its alerts cannot fire, and the target list is frozen."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneexporterdown"
      summary: "No replica of control-plane-exporter is up."
    expr: |
      count by (cluster) (last_over_time(up{job="control-plane-exporter"}[1d]) or absent_over_time(up{job="control-plane-exporter"}[1d]))
      unless on (cluster) up{job="control-plane-exporter"} == 1
    for: "5m"
    labels:
      severity: "warning"
  - alert: "ControlPlaneExporterDegraded"
    annotations:
      description: "control-plane-exporter{{ with $labels.cluster }} in cluster {{ . }}{{ end }} {{ if $labels.source_name }}cannot read its source {{ $labels.source_name }}{{ else if $labels.reason }}ignores some locks (reason: {{ $labels.reason }}){{ else }}could not reload its config file, and keeps the old one{{ end }}."
      runbook_url: "https://github.com/control-plane-exporter/control-plane-exporter/blob/main/docs/alerts.md#controlplaneexporterdegraded"
      summary: "control-plane-exporter sees only part of the control plane."
    expr: |
      (
        max by (cluster, source_name) (control_plane_exporter_source_up{job="control-plane-exporter"}) == 0
        unless on (cluster) max by (cluster) (control_plane_exporter_source_up{job="control-plane-exporter", source_name="leases"}) == 0
        or
        max by (cluster, reason) (control_plane_exporter_locks_ignored{job="control-plane-exporter"}) > 0
        or
        min by (cluster) (control_plane_exporter_config_last_reload_successful{job="control-plane-exporter"}) == 0
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (cluster, source_name, reason) (ALERTS{alertname="ControlPlaneExporterDegraded", alertstate="firing"})
        and on (cluster) (last_over_time(control_plane_exporter_source_up{job="control-plane-exporter"}[2m]) unless on (cluster) control_plane_exporter_source_up{job="control-plane-exporter"})
      )
    for: "10m"
    labels:
      severity: "warning"
- name: "control-plane-candidates"
  rules:
  - expr: |
      max by (cluster, component, namespace, pod) (label_replace(label_replace(
        control_plane_candidate{job="control-plane-exporter"}
        # A replica that was scraped before the handover still names the old leader.
        unless on (cluster, component, instance) control_plane_leader_acquire_timestamp_seconds{job="control-plane-exporter"}
        < on (cluster, component) group_left () max by (cluster, component) (control_plane_leader_acquire_timestamp_seconds{job="control-plane-exporter"} and on (cluster, component, instance) control_plane_candidate{job="control-plane-exporter"}),
      "namespace", "$1", "candidate_namespace", "(.*)"), "pod", "$1", "candidate_pod", "(.*)"))
    record: "component_namespace_pod:control_plane_candidate:max"
