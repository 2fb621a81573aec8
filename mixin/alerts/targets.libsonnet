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
