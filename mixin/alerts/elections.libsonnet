function(lib)
  local leaderless = lib.alert {
    vars+:: {
      lastHolder: lib.forEach(
        'topk(1, control_plane_leader{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q})' % lib.vars,
        'holder',
        ' Its last holder was {{ .Labels.holder }}.'
      ),
      // No lock can be renewed under an alarm. An inhibition alone would end with
      // the alarm, and let this alert out in the seconds that an election takes.
      unlessAlarm: 'unless on (%(cluster)s) ALERTS{alertname="ControlPlaneEtcdAlarm", component="etcd"}' % lib.vars,
    },
    hold:: { series: 'control_plane_has_leader{%(exporter)s}', keys: ['component'], labels: ['component'], endsWhenBlind: true },
  };

  [
    // A blind replica reports nothing, and one that sees a leader wins the max.
    leaderless {
      name:: 'NoLeader',
      severity:: 'critical',
      'for': lib.vars.noLeaderFor,
      query:: |||
        max by (%(cluster)s, component) (control_plane_has_leader{%(exporter)s, component=~"%(core)s"}) == 0
        %(unlessAlarm)s
      |||,
      summary:: 'A core control-plane component has no leader.',
      description:: '{{ $labels.component }}%(inCluster)s has had no leader for over %(noLeaderFor)s.%(lastHolder)s',
    },

    leaderless {
      name:: 'ControllerNoLeader',
      'for': lib.vars.controllerNoLeaderFor,
      vars+:: {
        // A restarted exporter knows the lock before it knows the pods.
        wanted: '(max by (%(lock)s) (%(series)s) or max by (%(lock)s) (last_over_time(%(series)s[%(restartGap)s])))'
                % lib.vars { series: 'control_plane_leader_wanted{%(exporter)s}' % lib.vars },
      },
      query:: lib.withNamespace(
        |||
          max by (%(lock)s) (control_plane_has_leader{%(exporter)s, component!~"%(core)s|etcd|etcd-events"}) == 0
          # Other etcd clusters are told by their members, since a lock may be named etcd-operator.
          unless on (%(lock)s) control_plane_etcd_member_info{%(exporter)s}
          %(unlessAlarm)s
          unless %(wanted)s == 0
          unless (
            time() - max by (%(lock)s) (control_plane_leader_renew_timestamp_seconds{%(exporter)s}) > %(abandonedLockSeconds)d
            unless %(wanted)s == 1
          )
        |||,
        all='control_plane_has_leader{%(exporter)s}',
        named='control_plane_leader_wanted{%(exporter)s} or control_plane_leader_expected{%(exporter)s}',
      ),
      hold+:: { labels+: ['namespace'] },
      summary:: 'A controller has no leader.',
      description:: '{{ $labels.component }}%(inCluster)s has had no leader for over %(controllerNoLeaderFor)s.%(lastHolder)s',
    },

    // Claims are counted within a job: on k3s every port repeats all of them.
    // Elections with no name, such as k3s' own two, cannot be told apart.
    lib.alert {
      name:: 'SplitBrain',
      severity:: 'critical',
      'for': lib.vars.splitBrainFor,
      vars+:: {
        claimants: lib.forEach(
          'max by (instance) (leader_election_master_status{%(electors)s, %(cluster)s=%%[1]q, name=%%[2]q}) == 1' % lib.vars,
          'instance',
          ' {{ .Labels.instance }}'
        ),
        unelected: lib.forEach(
          'max by (holder) (control_plane_unelected_info{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q})' % lib.vars,
          'holder',
          ' {{ .Labels.holder }}'
        ),
      },
      query:: |||
        max by (%(cluster)s, component) (label_replace(
          count by (%(cluster)s, job, name) (
            max by (%(cluster)s, job, name, instance) (leader_election_master_status{%(electors)s, name!=""}) == 1
          ),
        "component", "$1", "name", "(.*)")) > 1
        or
        count by (%(cluster)s, component) (
          max by (%(cluster)s, component, holder, holder_instance) (control_plane_unelected_info{%(exporter)s})
        ) > 1
        or
        max by (%(cluster)s, component) (control_plane_etcd_clusters{%(exporter)s}) > 1
      |||,
      hold:: {
        series: ['control_plane_unelected_info{%(exporter)s}', 'control_plane_etcd_clusters{%(exporter)s}'],
        keys: ['component'],
        labels: ['component'],
      },
      summary:: 'Several instances of one component are active at once.',
      description:: '{{ if match "^etcd" $labels.component }}The members of {{ $labels.component }}%(inCluster)s have split into separate clusters, each with its own data.'
                    + '{{ else }}Several instances of {{ $labels.component }}%(inCluster)s act as its leader:%(claimants)s%(unelected)s{{ end }}',
    },
  ]
