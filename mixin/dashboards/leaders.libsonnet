function(g)
  local vars = g.vars {
    locks: super.exporter + ', component=~"$component"',
    operators: '%(locks)s, component!~"%(core)s"' % self,
  };
  local leading = [[1, 'leads', 'green'], [0, 'no leader', 'red']];

  local health = g.timeline(
    'Control plane',
    "The exporter's verdict, as the status command gives it. A gap is a time in which it could not tell, or was down.",
    [g.query('max(control_plane_healthy{%(exporter)s})' % vars, 'health')],
    [[1, 'healthy', 'green'], [0, 'unhealthy', 'red']],
  ) { height:: 4 };

  local holders = g.timeline(
    'Holders',
    'Who held each lock. Red is a lock that expired or was released, on the row of its last holder. While the exporter is blind or down, who leads is unknown.',
    [
      g.query('3 - (max(control_plane_exporter_source_up{%(exporter)s, source_name="leases"}) or vector(0))' % vars, 'exporter'),
      g.query('max by (component, holder) (control_plane_leader{%(locks)s})' % vars, '{{component}}: {{holder}}'),
    ],
    leading + [[2, 'sees', 'blue'], [3, 'blind', 'orange']],
  ) { height:: 12 };

  local now = g.table(
    'Leaders now',
    'The holder of each lock, or its last one. An expected lock that was never seen has none.',
    [
      g.label('Component', 'component'),
      g.label('Holder', 'holder'),
      g.stateColumn('State', |||
        max by (component, holder) (control_plane_leader{%(locks)s})
        or on (component) max by (component) (control_plane_has_leader{%(locks)s})
      ||| % vars, leading),
    ],
  );

  local operators = g.table(
    'Operators',
    "The pod that holds each operator's lock, or held it last, and how many pods could lead. A lock at rest is one that needs no leader, such as that of an uninstalled operator.",
    [
      g.label('Component', 'component'),
      g.stateColumn('State', |||
        (
          0 * (max by (component) (control_plane_has_leader{%(operators)s}) == 1)
          or 1 + 2 * max by (component) (control_plane_leader_wanted{%(operators)s})
          or 2 + max by (component) (control_plane_has_leader{%(operators)s})
        ) unless on (component) control_plane_etcd_member_info{%(exporter)s}
      ||| % vars, [[0, 'leads', 'green'], [1, 'at rest', 'text'], [2, 'no leader', 'orange'], [3, 'wants a leader', 'red']]),
      g.label('Pod', 'holder_pod') {
        query: 'topk by (component) (1, max by (component, holder_pod, holder_node) (control_plane_leader_info{%(operators)s, lock_namespace!=""}))' % vars,
      },
      g.label('Node', 'holder_node'),
      {
        heading: 'Candidates',
        query: 'count by (component) (max by (component, candidate_namespace, candidate_pod) (control_plane_candidate{%(operators)s}))' % vars,
      },
    ],
    sortBy=['State'],
  );

  local failovers = g.table(
    'Failovers',
    'Each handover in the range. The gap is the time with no leader, and is empty if no exporter saw it. A row appears once its cause is final, up to 90 s later.',
    [
      g.timeColumn('When', g.handovers(vars.locks), 'dateTimeAsIso'),
      g.label('Component', 'component'),
      g.label('From', 'from'),
      g.label('To', 'to'),
      {
        heading: 'Gap',
        query: 'max by (component, term) (last_over_time(control_plane_leader_handover_gap_seconds{%(locks)s}[$__range]))' % vars,
        style: { unit: 's' },
      },
      g.label('Cause', 'cause'),
    ],
    sortBy=['When'],
  );

  local causes = g.timeseries(
    'Causes',
    'Handovers in the hour before each point, by cause.',
    [g.query('count by (cause) (%s > time() - 3600)' % g.handovers(vars.locks, range='1h'), '{{cause}}')],
    'none',
  );

  local transitions = g.timeseries(
    'Transitions',
    'Handovers in the hour before each point, by lock.',
    [g.query('floor(max by (component) (increase(control_plane_leader_observed_transitions_total{%(locks)s}[1h])))' % vars, '{{component}}')],
    'none',
  );

  local leaderless = g.timeseries(
    'Leaderless time',
    'Time without a leader in the hour before each point. Blind time is left out.',
    [g.query('max by (component) (increase(control_plane_leaderless_seconds_total{%(locks)s}[1h]))' % vars, '{{component}}')],
    's',
  );

  local headroom = g.timeseries(
    'Renewal headroom',
    'How long each live lock had left when it was scraped. Dips come before handovers: the holder, the API server or etcd is slow.',
    [g.query(|||
      max by (component) (
        control_plane_leader_lease_duration_seconds{%(locks)s}
        + control_plane_leader_renew_timestamp_seconds{%(locks)s}
        - timestamp(control_plane_leader_renew_timestamp_seconds{%(locks)s})
        and control_plane_has_leader{%(locks)s} == 1
      )
    ||| % vars, '{{component}}')],
    's',
  );

  local etcd = g.timeline(
    'etcd leader',
    "Raft's leader, from the members' own metrics. A gap is a member that could not be scraped.",
    [g.query('max by (job, instance) (etcd_server_is_leader{%(etcd)s} + etcd_server_has_leader{%(etcd)s})' % vars, '{{job}} {{instance}}')],
    [[2, 'leads', 'green'], [1, 'follows', 'blue'], [0, 'sees no leader', 'red']],
  );

  local margin = g.timeseries(
    'etcd failures tolerated',
    'How many more members can fail before etcd stops. Below 0, it has. A gap is a time in which a member could not be checked, a learner could not be ruled out, or etcd was split.',
    [g.query('max by (component) (control_plane_etcd_failures_tolerated{%(exporter)s})' % vars, '{{component}}')],
    'none',
  );

  local faults = g.timeline(
    'etcd alarms and splits',
    'Under an alarm, etcd refuses writes although it has a leader. After a split, each side takes writes of its own.',
    [g.query(|||
      4 * group by (component) (control_plane_etcd_clusters{%(exporter)s} > 1)
      or 3 * group by (component) (control_plane_etcd_alarm{%(exporter)s, alarm="CORRUPT"} == 1)
      or 2 * group by (component) (control_plane_etcd_alarm{%(exporter)s, alarm="NOSPACE"} == 1)
      or group by (component) (control_plane_etcd_alarm{%(exporter)s} == 1)
      or 0 * group by (component) (control_plane_etcd_clusters{%(exporter)s})
    ||| % vars, '{{component}}')],
    [[0, 'none', 'green'], [1, 'alarm', 'red'], [2, 'NOSPACE', 'red'], [3, 'CORRUPT', 'red'], [4, 'split', 'red']],
  );

  local nodeGroups = g.timeseries(
    'Node groups',
    "From the cluster-autoscaler's status. A target that stays above the registered count means machines that do not join.",
    [
      g.query('max by (node_group) (control_plane_autoscaler_target_nodes{%(exporter)s})' % vars, '{{node_group}} target'),
      g.query('max by (node_group) (control_plane_autoscaler_registered_nodes{%(exporter)s})' % vars, '{{node_group}} registered'),
    ],
    'none',
  );

  g.dashboard(
    'leaders',
    'Leaders',
    [[health], [holders], [failovers], [now, operators], [causes, transitions, leaderless], [etcd, margin, faults], [headroom, nodeGroups]],
    [g.variable('component', 'Component', 'control_plane_has_leader{%(exporter)s}' % vars)],
  )
