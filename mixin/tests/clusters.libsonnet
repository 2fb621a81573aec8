// All the rules at once, on an hour of a whole cluster as two replicas report it.
local t = import 'lib.libsonnet';

local always(value) = value + 'x60';
local replicas(name, labels, values) = [t.exporter(name, labels, values, r) for r in ['a', 'b']];

local lock(component, namespace=std.split(component, '/')[0], hasLeader=always(0), wanted=null, renewed=always(-60), handovers={}) =
  local of = { component: component };
  replicas('has_leader', of, hasLeader)
  + replicas('leader_info', of { lock_namespace: namespace }, always(1))
  + replicas('leader_renew_timestamp_seconds', of, renewed)
  + replicas('leader_observed_transitions_total', of, (std.objectValues(handovers) + [always(0)])[0])
  + (if wanted == null then [] else replicas('leader_wanted', of, wanted))
  + std.flattenArrays([replicas('leader_handovers_total', of { cause: c }, handovers[c]) for c in std.objectFields(handovers)]);
local live(component, namespace, handovers={}) = lock(component, namespace, always(1), always(1), '0+60x60', handovers);
local upgrade = '0x9 1x9 2x9 3x30';

local member(n) =
  local target = { component: 'etcd', target_instance: '192.0.2.%d:2379' % n };
  replicas('target_info', target { target_job: 'kube-etcd', route: 'relay' }, always(1))
  + replicas('etcd_member_info', target { role: if n == 1 then 'leader' else 'follower' }, always(1))
  + replicas('target_healthy', target, '1x%d 0x2 1x50' % (10 * n - 3))
  + [t.series('up', { job: 'kube-etcd', instance: target.target_instance }, always(1))];

local healthy = std.flattenArrays([
  [t.series('up', { job: 'control-plane-exporter', instance: r }, always(1)) for r in ['a', 'b']],
  replicas('exporter_source_up', { source_name: 'leases' }, always(1)),
  live('kube-scheduler', 'kube-system', { released: upgrade }),
  live('kube-controller-manager', 'kube-system', { stopped: upgrade }),
  live('etcd', '', { stopped: upgrade }),
  replicas('etcd_failures_tolerated', { component: 'etcd' }, '1x7 0x2 1x6 0x2 1x6 0x2 1x30'),
  replicas('etcd_clusters', { component: 'etcd' }, always(1)),
  member(1) + member(2) + member(3),
  live('kube-system/cert-manager-controller', 'kube-system'),
  // Leftovers: uninstalled, scaled to zero, an idle mutex, taken once by an init container, an old revision and an old bucket.
  lock('shop/uninstalled', wanted=always(0)),
  lock('shop/scaled-to-zero', hasLeader='1x4 0x55', wanted='1x4 0x55'),
  lock('kube-system/kubevip-web', wanted=always(0)),
  lock('kyverno/kyvernopre', wanted=always(0)),
  lock('istio-system/istio-gateway-deployment-1-24', wanted=always(0)),
  lock('tekton-pipelines/reconciler.00-of-01', wanted=always(0)),
  // A busy mutex, and a lock of something outside the cluster that is long gone.
  local takingTurns = std.join(' ', std.repeat(['1 0'], 31));
  lock('longhorn-system/mutex', hasLeader=takingTurns, wanted=takingTurns, renewed='0+60x60', handovers={ released: '0+7x60' }),
  lock('shop/laptop', renewed=always(-172800)),
]);

local expected = { component: 'missing/expected' };
local broken = std.flattenArrays([
  lock('crashing/first', wanted=always(1)),
  lock('crashing/second', wanted=always(1)),
  lock('hung', 'payments', wanted=always(1), renewed=always(-172800)),
  replicas('has_leader', expected, always(0)) + replicas('leader_wanted', expected, always(1)) + replicas('leader_expected', expected, always(1)),
]);

// Nothing can renew its lock while etcd is full, or for a minute after that.
local full = std.flattenArrays([
  [t.series('up', { job: 'control-plane-exporter', instance: r }, always(1)) for r in ['a', 'b']],
  replicas('etcd_alarm', { component: 'etcd', alarm: 'NOSPACE' }, '_x5 1x29 stale'),
  live('etcd', ''),
  member(1) + member(2) + member(3),
] + [
  lock(component, 'kube-system', '1x4 0x30 1x25', always(1))
  for component in ['kube-scheduler', 'kube-controller-manager', 'kube-system/cert-manager-controller']
]);

local everFired = 'count by (alertname, namespace, component) (last_over_time(ALERTS{alertstate="firing"}[2h]))';
local noLeader(component, namespace) = { alertname: 'ControlPlaneControllerNoLeader', component: component, namespace: namespace };

t.files('clusters', [
  t.query('a healthy cluster with leftovers, in an upgrade', healthy, everFired, { '60': [] }),
  t.query('each broken operator alerts for each of its locks', healthy + broken, everFired, { '60': [
    noLeader('crashing/first', 'crashing'),
    noLeader('crashing/second', 'crashing'),
    noLeader('hung', 'payments'),
    noLeader('missing/expected', 'missing'),
  ] }),
  t.query('a full etcd raises one alert', full, everFired, { '60': [{ alertname: 'ControlPlaneEtcdAlarm', component: 'etcd' }] }),
  t.query('the exporter was never scraped', [], everFired, { '30': [{ alertname: 'ControlPlaneExporterDown' }] }),
])
