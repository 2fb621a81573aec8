function(lib)
  local info = 'control_plane_target_info{%(exporter)s}';
  local targets(matcher) = lib.indent(lib.asTarget('control_plane_target_info{%s, %s}' % [lib.vars.exporter, matcher]));

  local perTarget = lib.alert {
    vars+:: { target: '{{ $labels.job }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}' + lib.vars.inCluster },
    hold:: { series: info, labels: ['component', 'job', 'instance', 'target_node'] },
  };

  local notScraped(matcher) = perTarget {
    name:: 'TargetNotScraped',
    'for': lib.vars.targetNotScrapedFor,
    vars+:: { listed: targets(matcher) },
    query:: |||
      max by (%(cluster)s, component, job, instance, target_node) (
        %(listed)s
      ) unless on (%(cluster)s, job, instance) up
    |||,
    summary:: 'Prometheus does not scrape a control-plane target.',
  };

  [
    lib.alert {
      name:: 'EtcdNoQuorum',
      severity:: 'critical',
      'for': lib.vars.etcdNoQuorumFor,
      vars+:: {
        listed: lib.indent(lib.asTarget('control_plane_target_info{%(exporter)s, component="etcd"}' % lib.vars)),
        // The list leaves out what another scrape config put in the same job.
        // Without the exporter, Prometheus' last targets stand in for it.
        members: lib.indent(|||
          max by (%(cluster)s, job, instance) (
            %(listed)s
            or on (%(cluster)s, job) up{%(etcd)s}
          )
        ||| % self),
      },
      query:: |||
        count by (%(cluster)s, job) (
          %(members)s
          and on (%(cluster)s, job, instance) (up{%(etcd)s} == 0 or etcd_server_has_leader{%(etcd)s} == 0)
        ) / count by (%(cluster)s, job) (
          %(members)s
        ) >= 0.5
        # An etcd that never answered says nothing about its quorum.
        and on (%(cluster)s, job) (
          max_over_time(up{%(etcd)s}[%(memory)s]) == 1
          or ALERTS{alertname="ControlPlaneEtcdNoQuorum", alertstate="firing"}
        )
      |||,
      summary:: 'An etcd cluster has lost quorum.',
      description:: '{{ $value | humanizePercentage }} of the members of {{ $labels.job }}%(inCluster)s are down or see no leader.',
    },

    perTarget {
      name:: 'TargetDown',
      'for': lib.vars.targetDownFor,
      vars+:: { routed: targets('route!="none"'), missing: targets('problem="missing"') },
      query:: |||
        max by (%(cluster)s, component, job, instance, target_node) (
          %(routed)s
          and on (%(cluster)s, job, instance) up == 0
          or
          %(missing)s
        )
      |||,
      summary:: 'A control-plane target is down.',
      description:: '%(target)s fails its scrapes, or its static pod is gone.',
    },

    notScraped('problem!="loopback"') {
      description:: '%(target)s is listed, but no scrape job picks it up.',
    },

    notScraped('problem="loopback"') {
      severity:: 'info',
      description:: '%(target)s listens only on loopback. Turn on the relay to scrape it.',
    },
  ]
