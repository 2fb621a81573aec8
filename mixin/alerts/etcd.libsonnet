function(lib)
  // The exporter's series name an etcd cluster by `component`, and its scrapes by `job`.
  local byJob(series) =
    'max by (%s, job) (label_replace(max by (%s) (%s), "job", "kube-$1", "component", "(.*)"))' % [lib.vars.cluster, lib.vars.lock, series];

  local etcdAlert = lib.alert {
    vars+:: {
      memberInfo: 'control_plane_etcd_member_info{%(exporter)s}' % self,
      tolerated: 'control_plane_etcd_failures_tolerated{%(exporter)s}' % self,
      listed: lib.indent(lib.asTarget('control_plane_target_info{%(exporter)s, component="etcd"}' % self)),
      remembered: lib.indent(lib.asTarget('last_over_time(control_plane_target_info{%(exporter)s, component="etcd"}[%(memory)s])' % self)),
      proxied: lib.indent(lib.asTarget('last_over_time(control_plane_target_info{%(exporter)s, component="etcd", route="apiserver"}[%(memory)s])' % self)),
      // The list leaves out what another scrape config put in the same job. Without the
      // exporter, Prometheus' last targets stand in for it: those that it once listed, or else all.
      allVoters: std.rstripChars(|||
        max by (%(cluster)s, job, instance) (
          %(listed)s
          or on (%(cluster)s, job) up{%(etcd)s} and on (%(cluster)s, job, instance) %(remembered)s
          or on (%(cluster)s, job) up{%(etcd)s}
        )
        unless on (%(cluster)s, job, instance) last_over_time(etcd_server_is_learner{%(etcd)s}[%(memory)s]) == 1
      ||| % self, '\n'),
      voters: lib.indent(self.allVoters),
      failedVoters: lib.indent(|||
        %(allVoters)s
        and on (%(cluster)s, job, instance) (up{%(etcd)s} == 0 or etcd_server_has_leader{%(etcd)s} == 0)
        # EKS serves etcd's metrics at each address of its API. Those are no members.
        unless on (%(cluster)s, job, instance) %(proxied)s
      ||| % self),
    },
  };

  [
    etcdAlert {
      name:: 'EtcdNoQuorum',
      severity:: 'critical',
      'for': lib.vars.etcdNoQuorumFor,
      vars+:: {
        margin: byJob(self.tolerated),
        hasLeader: byJob('control_plane_has_leader{%(exporter)s} and on (%(lock)s) %(memberInfo)s' % self),
      },
      query:: |||
        count by (%(cluster)s, job) (
          %(failedVoters)s
        ) / count by (%(cluster)s, job) (
          %(voters)s
        ) >= 0.5
        # An etcd that never answered says nothing about its quorum.
        and on (%(cluster)s, job) (
          max_over_time(up{%(etcd)s}[%(memory)s]) == 1
          or ALERTS{alertname="ControlPlaneEtcdNoQuorum", alertstate="firing"}
        )
        # Scrapes can count a learner as a voter. A leader that commits has its quorum, whatever they say.
        unless on (%(cluster)s, job) (
          etcd_server_is_leader{%(etcd)s} == 1
          and changes(etcd_server_proposals_committed_total{%(etcd)s}[2m]) > 0
        )
        # So has one that the exporter vouches for, which takes a read through the quorum.
        unless %(hasLeader)s == 1
        or %(margin)s < 0
        or %(hasLeader)s == 0
      |||,
      hold:: { series: '%(memberInfo)s', labels: ['job'] },
      summary:: 'An etcd cluster has lost quorum.',
      description:: '{{ if gt $value 0.0 }}{{ $value | humanizePercentage }}{{ else }}Too many{{ end }} of the members of {{ $labels.job }}%(inCluster)s are down or see no leader.',
    },

    etcdAlert {
      name:: 'EtcdQuorumAtRisk',
      'for': lib.vars.etcdQuorumAtRiskFor,
      vars+:: {
        failing: lib.forEach(
          'max by (target_instance, target_node, role) (control_plane_etcd_member_info{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q, role=~"down|isolated|stalled"})' % lib.vars,
          'target_instance',
          ' {{ or .Labels.target_node .Labels.target_instance "A member" }} is {{ .Labels.role }}.'
        ),
        // A member that never answered may be a learner that never started.
        answered: 'and on (%(cluster)s, job, instance) max_over_time(up{%(etcd)s}[%(memory)s]) == 1' % self,
      },
      query:: |||
        label_replace(
          max by (%(lock)s) (%(tolerated)s) == 0
          # A single member never has a failure to spare.
          and on (%(lock)s) count by (%(lock)s, job, instance) (control_plane_etcd_member_info{%(exporter)s, role!="learner"}) > 1,
        "job", "kube-$1", "component", "(.*)")
        or
        # While the exporter is away, the scrapes say whether as many voters have failed as may.
        label_replace(count by (%(cluster)s, job) (
          %(failedVoters)s
          %(answered)s
        ) == floor((count by (%(cluster)s, job) (
          %(voters)s
          %(answered)s
        ) - 1) / 2), "component", "$1", "job", "(?:kube-)?(.*)")
        unless on (%(lock)s) %(memberInfo)s
      |||,
      hold:: { series: '%(tolerated)s', keys: ['component'], labels: ['component', 'job'] },
      summary:: 'An etcd cluster would lose quorum with one more failure.',
      description:: '{{ $labels.component }}%(inCluster)s has had no failure to spare for %(etcdQuorumAtRiskFor)s.%(failing)s',
    },

    // The alarms' names are no labels: a second one, or a replica that cannot name it, would page again.
    etcdAlert {
      name:: 'EtcdAlarm',
      severity:: 'critical',
      'for': lib.vars.etcdAlarmFor,
      vars+:: {
        alarms: lib.lookUp('max by (alarm) (control_plane_etcd_alarm{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q, alarm!="unknown"}) == 1' % lib.vars, 'alarm'),
      },
      query:: |||
        label_replace(max by (%(lock)s) (control_plane_etcd_alarm{%(exporter)s}) == 1, "job", "kube-$1", "component", "(.*)")
      |||,
      // A new exporter lists the members before it has asked them.
      hold:: { series: 'control_plane_etcd_member_info{%(exporter)s, role!~"unchecked|member"}', keys: ['component'], labels: ['component', 'job'] },
      summary:: 'An etcd cluster has raised an alarm, and refuses writes.',
      description:: '{{ $labels.component }}%(inCluster)s has raised an alarm'
                    + '{{ with %(alarms)s }} ({{ range $i, $_ := . }}{{ if $i }}, {{ end }}{{ .Labels.alarm }}{{ end }}){{ end }}, and refuses writes until it is disarmed.',
    },
  ]
