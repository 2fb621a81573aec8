function(g)
  local vars = g.vars { locks: super.exporter + ', component=~"$component"' };
  local leading = [[1, 'leads', 'green'], [0, 'no leader', 'red']];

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
    |||
      max by (component, holder) (control_plane_leader{%(locks)s})
      or on (component) max by (component) (control_plane_has_leader{%(locks)s})
    ||| % vars,
    [['component', 'Component'], ['holder', 'Holder'], ['Value', 'State']],
    g.stateColumn(leading),
  );

  local failovers = g.table(
    'Failovers',
    'The longest gap between two holders, among the failovers that were the latest of their lock at some time in the range.',
    'max by (component, from, to) (max_over_time(control_plane_leader_last_failover_seconds{%(locks)s}[$__range]))' % vars,
    [['component', 'Component'], ['from', 'From'], ['to', 'To'], ['Value', 'Gap']],
    { unit: 's' },
  );

  local transitions = g.timeseries(
    'Transitions',
    'Changes of leader in the hour before each point.',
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
    'How long each live lock had left when it was scraped. Dips come before failovers: the holder, the API server or etcd is slow.',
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
    [[holders], [now, failovers], [transitions, leaderless, headroom], [etcd, nodeGroups]],
    [g.variable('component', 'Component', 'control_plane_has_leader{%(exporter)s}' % vars)],
  )
