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
    hold+:: { sharesName: true },
    query:: |||
      max by (%(cluster)s, component, job, instance, target_node) (
        %(listed)s
      ) unless on (%(cluster)s, job, instance) up
    |||,
    summary:: 'Prometheus does not scrape a control-plane target.',
  };

  [
    perTarget {
      name:: 'TargetDown',
      'for': lib.vars.targetDownFor,
      vars+:: {
        info: info % self,
        routed: targets('route!="none"'),
        missing: targets('problem="missing"'),
        remembered: lib.indent(lib.remembered('route!="none"')),
      },
      query:: |||
        max by (%(cluster)s, component, job, instance, target_node) (
          %(routed)s
          and on (%(cluster)s, job, instance) up == 0
          or
          %(missing)s
          or
          # The exporter may have died with the target. Its last list gives the same labels, so the wait goes on.
          %(remembered)s
          and on (%(cluster)s, job, instance) up == 0
          unless on (%(cluster)s, component) %(info)s
          or
          # With no list to remember, any target that used to answer counts.
          label_replace(label_replace(
            up{%(electors)s} == 0 and max_over_time(up{%(electors)s}[%(memory)s]) == 1
            or up{%(etcd)s} == 0 and max_over_time(up{%(etcd)s}[%(memory)s]) == 1,
          "component", "$1", "job", "(.*)"), "component", "etcd", "job", ".*etcd.*")
          unless on (%(cluster)s) (last_over_time(%(info)s[%(memory)s]) or up{%(exporter)s} == 1)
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
