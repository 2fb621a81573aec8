function(g)
  local vars = g.vars {
    by: 'by (%(clusterLabel)s)' % self,
    component: '%(clusterLabel)s, component' % self,
    target: '%(clusterLabel)s, job, instance' % self,
    // A cluster that stops reporting keeps its row.
    known: 'last_over_time(up{%(exporter)s}[%(memory)s]) or last_over_time(up{%(exporter)s}[$__range])' % self,
    sees: 'max %(by)s (control_plane_exporter_source_up{%(exporter)s, source_name="leases"})' % self,
    leaderless: 'max by (%(component)s) (control_plane_has_leader{%(exporter)s}) == 0' % self,
    tolerated: 'max by (%(component)s) (control_plane_etcd_failures_tolerated{%(exporter)s})' % self,
    members: 'control_plane_etcd_member_info{%(exporter)s, role!="learner"}' % self,
    listed: 'max by (%s) (%s)' % [self.target, g.asTarget('control_plane_target_info{%(exporter)s}' % self)],
    up: 'max by (%(target)s) (up{%(cluster)s})' % self,
    verdict: 'control_plane_healthy{%(exporter)s}' % self,
    expiry: 'control_plane_target_cert_expiry_timestamp_seconds{%(exporter)s}' % self,
    lastRead: 'control_plane_exporter_source_last_success_timestamp_seconds{%(exporter)s, source_name="leases"}' % self,
  };

  // From worst to best: [text, color, the series that show it]. The first that fits decides.
  local states = [
    ['no etcd quorum', 'red', '%(tolerated)s < 0 or %(leaderless)s and on (%(component)s) %(members)s'],
    ['etcd split', 'red', 'control_plane_etcd_clusters{%(exporter)s} > 1'],
    ['etcd alarm', 'red', 'control_plane_etcd_alarm{%(exporter)s} == 1'],
    ['no leader', 'red', 'max by (%(component)s) (control_plane_has_leader{%(exporter)s, component=~"%(core)s"}) == 0'],
    ['API unreachable', 'red', '%(sees)s == 0'],
    ['not reporting', 'red', '(%(known)s) unless on (%(clusterLabel)s) %(sees)s'],
    ['etcd at risk', 'orange', '%(tolerated)s == 0 and on (%(component)s) count by (%(component)s, job, instance) (%(members)s) > 1'],
    ['instance failing', 'orange', 'max by (%(component)s, target_instance) (control_plane_target_healthy{%(exporter)s}) == 0'],
    ['unhealthy', 'orange', 'max %(by)s (%(verdict)s) == 0'],
    // An older exporter never gives a verdict.
    ['unknown', 'orange', 'last_over_time(%(verdict)s[%(memory)s]) unless on (%(clusterLabel)s) %(verdict)s'],
    ['operator has no leader', 'orange', '%(leaderless)s and max by (%(component)s) (control_plane_leader_wanted{%(exporter)s}) == 1'],
    ['certificate expiring', 'yellow', g.expiring(vars.exporter)],
    ['targets not up', 'yellow', '%(listed)s unless %(up)s == 1'],
    ['healthy', 'green', '%(sees)s'],
  ];
  local rank(i) = std.length(states) - 1 - i;
  local health = std.join('\nor ', std.mapWithIndex(function(i, s) '%d * group %s (%s)' % [rank(i), vars.by, s[2] % vars], states));

  // The holder goes into a label of its own, so that the table has a column for each component.
  local leader(heading, component) = g.label(heading, std.strReplace(component, '-', '_')) {
    query: |||
      topk %(by)s (1, max by (%(clusterLabel)s, %(label)s) (
        label_replace(control_plane_leader{%(exporter)s, component="%(name)s"} == 1, "%(label)s", "$1", "holder", "(.*)")
      ))
    ||| % vars { name: component, label: std.strReplace(component, '-', '_') },
  };

  local handovers(cause) = {
    heading: cause,
    query: |||
      count %(by)s (
      %(handovers)s
      and on (%(component)s, term, cause) last_over_time(control_plane_leader_handover_timestamp_seconds{%(exporter)s, cause="%(cause)s"}[$__range])
      )
    ||| % vars {
      cause: cause,
      handovers: g.handovers('%(exporter)s, component=~"%(core)s|etcd|etcd-events"' % vars, by=vars.clusterLabel + ', '),
    },
  };

  local link(title, dashboard) = {
    title: title,
    url: '/d/control-plane-' + dashboard + '?${datasource:queryparam}&var-cluster=${__value.raw:percentencode}&${__url_time_range}',
  };

  local clusters = g.table(
    'Clusters',
    'One row for each cluster, worst first. Margin is how many more etcd members can fail. The certificate is the first to expire. The last columns count the handovers of the scheduler, the controller-manager and etcd in the range, by cause.',
    [
      g.label('Cluster', vars.clusterLabel) { style: { links: [link('Leaders', 'leaders'), link('Targets', 'targets')], 'custom.minWidth': 150 } },
      g.stateColumn('Health', health, std.mapWithIndex(function(i, s) [rank(i), s[0], s[1]], states)) { style+: { 'custom.minWidth': 170 } },
      g.timeColumn('Last read', 'max %(by)s (last_over_time(%(lastRead)s[%(memory)s]) or last_over_time(%(lastRead)s[$__range]))' % vars, 'dateTimeFromNow'),
      leader('Scheduler', 'kube-scheduler'),
      leader('Controller-manager', 'kube-controller-manager'),
      leader('etcd', 'etcd'),
      { heading: 'Margin', query: 'min %(by)s (%(tolerated)s)' % vars },
      g.timeColumn('Certificate expires', 'min %(by)s (%(expiry)s)' % vars, 'dateTimeFromNow'),
      { heading: 'Targets up', query: 'sum %(by)s (%(listed)s * %(up)s or 0 * %(listed)s)' % vars },
      { heading: 'Targets', query: 'count %(by)s (%(listed)s)' % vars },
    ] + std.map(handovers, [
      'crashed',
      'oom_killed',
      'evicted',
      'restarted',
      'hung',
      'node_lost',
      'api_outage',
      'slow_disk',
      'quorum_lost',
      'unknown',
      'unobserved',
      'stopped',
      'released',
    ]),
    sortBy=['Health'],
  ) { height:: 24 };

  g.dashboard('fleet', 'Fleet', [
    [
      g.stat('All clusters', 'Clusters whose exporter was scraped in the range, or in the last %(memory)s.' % vars, 'count(group %(by)s (%(known)s))' % vars, 'text'),
      g.stat('Need attention', 'Clusters that are not healthy, or do not report.', 'sum((%s) > bool 0)' % health, 'red'),
    ],
    [clusters],
  ], range='24h')
