function(lib)
  // Names each instance by the `job` and `instance` of its scrapes, on which inhibitions match.
  local perInstance(aggregate, series) = |||
    %s by (%s, component, job, instance, target_node) (label_replace(label_replace(label_replace(label_replace(
      %s without (job, instance) (%s),
    "instance", "$1", "target_instance", "(.*)"), "job", "$1", "component", "(.*)"),
    "job", "kube-$1", "component", "(etcd.*)"), "job", "apiserver", "component", "kube-apiserver"))
  ||| % [aggregate, lib.vars.cluster, aggregate, series];

  local instanceAlert = lib.alert {
    vars+:: { target: '{{ $labels.component }} at {{ $labels.instance }}{{ with $labels.target_node }} on {{ . }}{{ end }}' + lib.vars.inCluster },
    hold:: { labels: ['component', 'job', 'instance', 'target_node'], keys: ['component'] },
  };

  [
    instanceAlert {
      name:: 'InstanceFailing',
      'for': lib.vars.instanceFailingFor,
      vars+:: {
        // This alert inhibits EtcdQuorumAtRisk, so it says what that one would.
        margin: lib.forEach(
          'max by (component) (control_plane_etcd_failures_tolerated{%(exporter)s, %(cluster)s=%%[1]q, component=%%[2]q}) == 0' % lib.vars,
          'component',
          ' Its etcd cluster has no failure to spare.'
        ),
      },
      // A replica that finds it healthy wins the max.
      query:: std.rstripChars(perInstance('max', 'control_plane_target_healthy{%(exporter)s}'), '\n') + ' == 0',
      hold+:: { series: 'control_plane_target_healthy{%(exporter)s}' },
      summary:: 'An instance of the control plane is failing.',
      description:: '%(target)s has been failing for %(instanceFailingFor)s.%(margin)s',
    },

    instanceAlert {
      name:: 'CertificateExpiring',
      'for': lib.vars.certificateExpiringFor,
      query:: perInstance('min', lib.expiring('%(exporter)s')),
      hold+:: { series: 'control_plane_target_cert_expiry_timestamp_seconds{%(exporter)s}' },
      summary:: 'A certificate of the control plane is about to expire.',
      // The value is 0 while the exporter restarts.
      description:: 'The certificate of %(target)s '
                    + '{{ if gt $value 0.0 }}expires in {{ $value | humanizeDuration }}{{ else if lt $value 0.0 }}has expired{{ else }}needs renewing{{ end }}.',
    },
  ]
