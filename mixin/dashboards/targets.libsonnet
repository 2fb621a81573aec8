function(g)
  local vars = g.vars {
    listed: 'max by (job, instance, target_node, route, auth, problem) (%s)'
            % g.asTarget('control_plane_target_info{%(exporter)s}' % g.vars),
    // 1 is up, 0 is down, and -1 has no `up` series.
    state: |||
      (
      %(listed)s
      * on (job, instance) group_left () max by (job, instance) (up{%(cluster)s})
      or
      -%(listed)s
      )
    ||| % self,
  };
  local states = [[1, 'up', 'green'], [0, 'down', 'red'], [-1, 'not scraped', 'orange']];
  local count(state) = 'sum(max by (job, instance) %s== bool %d)' % [vars.state, state];

  local targets = g.table(
    'Targets',
    "Each listed target, how Prometheus reaches it, and what is in the way. The exporter's status page gives the fix for each problem.",
    [
      g.label('Job', 'job'),
      g.label('Instance', 'instance'),
      g.label('Node', 'target_node'),
      g.stateColumn('State', vars.state, states),
      g.label('Route', 'route'),
      g.label('Credential', 'auth'),
      g.label('Problem', 'problem'),
    ],
  ) { height:: 12 };

  local history = g.timeline(
    'History',
    'The state of each listed target.',
    [g.query('max by (job, instance) ' + vars.state, '{{job}} {{instance}}')],
    states,
  ) { height:: 12 };

  local instances = g.timeline(
    'Instance health',
    "Each instance's state, by its own health check, its pod and its Node. One can fail while its scrapes work. A gap is a time in which it was unchecked.",
    [g.query('max by (component, target_instance) (control_plane_target_healthy{%(exporter)s})' % vars, '{{component}} {{target_instance}}')],
    [[1, 'ok', 'green'], [0, 'failing', 'red']],
  ) { height:: 12 };

  local canStop = g.timeline(
    'Can stop',
    'Whether the control plane would survive if this Node or etcd host stopped. A gap is a time in which the exporter could not tell. Before you stop one, ask the can-stop command.',
    [g.query('min by (target_node) (control_plane_can_stop{%(exporter)s})' % vars, '{{target_node}}')],
    [[1, 'yes', 'green'], [0, 'no', 'orange']],
  );

  local certificates = g.table(
    'Certificates',
    'The certificate that each API server and etcd TLS port presents. There are none where a provider runs the control plane.',
    [
      g.label('Component', 'component'),
      g.label('Instance', 'target_instance'),
      g.label('Node', 'target_node'),
      g.timeColumn('Expires', 'min by (component, target_instance, target_node) (control_plane_target_cert_expiry_timestamp_seconds{%(exporter)s})' % vars, 'dateTimeAsIso'),
    ],
  );

  local sources = g.timeline(
    'Sources',
    'Whether some replica of the exporter can read each source. While one is blind, its last targets stay listed.',
    [g.query('max by (source_name) (control_plane_exporter_source_up{%(exporter)s})' % vars, '{{source_name}}')],
    [[1, 'sees', 'blue'], [0, 'blind', 'orange']],
  );

  local members = g.table(
    'etcd members',
    "Each member's role, as the exporter last learned it.",
    [
      g.label('Cluster', 'component'),
      g.label('Instance', 'target_instance'),
      g.label('Node', 'target_node'),
      g.label('Role', 'role') {
        query: 'max by (component, target_instance, target_node, role) (control_plane_etcd_member_info{%(exporter)s})' % vars,
      },
    ],
  );

  g.dashboard('targets', 'Targets', [
    [
      g.stat('Up', 'Listed targets whose last scrape worked. No data means that none is listed, as where a cloud hides the control plane.', count(1), 'green'),
      g.stat('Down', 'Listed targets whose last scrape failed.', count(0), 'red'),
      g.stat('Not scraped', 'Listed targets that no scrape job picks up.', count(-1), 'orange'),
    ],
    [targets],
    [history, instances],
    [canStop, certificates],
    [members, sources],
  ])
