local t = import 'lib.libsonnet';

local scheduler = { component: 'kube-scheduler' };
local operator = { component: 'shop/lock' };
local hasLeader(lock, values, replica='a') = t.exporter('has_leader', lock, values, replica);
local renewed(values, replica='a') = t.exporter('leader_renew_timestamp_seconds', operator, values, replica);
local inShop = operator { namespace: 'shop' };
local wanted(values, replica='a', lock=operator) = t.exporter('leader_wanted', lock, values, replica);
// With the namespace of the exporter's own pod, as the Prometheus Operator adds it.
local info(lock, namespace, values, replica='a') =
  t.exporter('leader_info', lock { lock_namespace: namespace, identity: replica, namespace: 'monitoring' }, values, replica);
local renamed = { component: 'etcd-operator' };
local claim(instance, values, job='kube-scheduler', name=job) =
  t.series('leader_election_master_status', { job: job, name: name, instance: instance }, values);
local unelected(holder, values='1x20', replica='a') =
  t.exporter('unelected_info', scheduler { holder: holder, holder_instance: holder + ':10259' }, values, replica);
local clusters(values, replica='a', component='etcd') = t.exporter('etcd_clusters', { component: component }, values, replica);
local alarm(values, component='etcd') = t.series('ALERTS', { alertname: 'ControlPlaneEtcdAlarm', alertstate: 'firing', component: component }, values);

t.suite('NoLeader', [hasLeader(scheduler, '1x20'), t.sees('1x20')], [
  {
    name: 'none for two minutes',
    series: [hasLeader(scheduler, '1 0x9'), t.exporter('leader', scheduler { holder: 'cp1' }, '1 0x9')],
    firing: { '2': [], '3': [scheduler] },
    says: 'kube-scheduler%s has had no leader for over 2m. Its last holder was cp1.',
  },
  { name: 'resolves with a new leader', series: [hasLeader(scheduler, '0x4 1x5')], firing: { '4': [scheduler], '5': [] } },
  { name: 'an ordinary failover', series: [hasLeader(scheduler, '1 0 1x9')], firing: { '1': [], '3': [], '4': [] } },
  { name: "etcd's alarm is to blame, until the election after it", series: [hasLeader(scheduler, '0x7 1x5'), alarm('1x5 stale')], firing: { '5': [], '7': [], '8': [] } },
  { name: 'it outlasts the alarm', series: [hasLeader(scheduler, '0x9'), alarm('1x5 stale')], firing: { '7': [], '8': [scheduler] } },
  { name: 'the alarm is that of the events cluster', series: [hasLeader(scheduler, '0x9'), alarm('1x9', 'etcd-events')], firing: { '2': [scheduler] } },
  { name: 'not a core component', series: [hasLeader(operator, '0x9')], firing: { '9': [] } },
  { name: 'blind', series: [hasLeader(scheduler, '1 0 stale'), t.sees('1 1 0x9')], firing: { '3': [], '9': [] } },
  { name: 'goes blind while firing', series: [hasLeader(scheduler, '0x4 stale'), t.sees('1x4 0x5')], firing: { '4': [scheduler], '5': [] } },
  { name: 'two replicas, one alert', series: [hasLeader(scheduler, '0x9'), hasLeader(scheduler, '0x9', 'b')], firing: { '9': [scheduler] } },
  { name: 'one replica sees a leader', series: [hasLeader(scheduler, '0x9'), hasLeader(scheduler, '1x9', 'b')], firing: { '9': [] } },
  { name: 'one replica is blind', series: [hasLeader(scheduler, '0x9'), t.sees('1x9'), t.sees('0x9', 'b')], firing: { '9': [scheduler] } },
  {
    name: 'a rollout with a gap',
    series: [hasLeader(scheduler, '0x4 stale'), hasLeader(scheduler, '_x6 0x5', 'b')],
    firing: { '5': [scheduler], '6': [scheduler], '7': [scheduler] },
  },
  { name: 'the exporter stays away', series: [hasLeader(scheduler, '0x4 stale')], firing: { '7': [] } },
]) +

t.suite('ControllerNoLeader', [hasLeader(operator, '1x30'), renewed('0+60x30')], [
  {
    name: 'none for ten minutes',
    series: [hasLeader(operator, '1 0x20'), renewed('0x20')],
    firing: { '10': [], '11': [operator] },
    says: 'shop/lock%s has had no leader for over 10m.',
  },
  { name: "etcd's alarm is to blame", series: [hasLeader(operator, '0x20'), renewed('0x20'), alarm('1x20')], firing: { '20': [] } },
  { name: 'uninstalled', series: [hasLeader(operator, '0x20'), renewed('-90000x20')], firing: { '20': [] } },
  { name: 'becomes a day old', series: [hasLeader(operator, '0x20'), renewed('-85500x20')], firing: { '15': [operator], '16': [] } },
  { name: 'expected and never seen', series: [hasLeader(operator, '0x20')], firing: { '10': [operator] } },
  { name: 'a core component', series: [hasLeader(scheduler, '0x20')], firing: { '20': [] } },
  {
    name: "a tenant's look-alike",
    series: [hasLeader({ component: 'shop/kube-scheduler' }, '0x20')],
    firing: { '10': [{ component: 'shop/kube-scheduler' }] },
  },
  {
    name: 'a new replica has only the time on a slow clock',
    series: [hasLeader(operator, '0x20'), renewed('0x20'), hasLeader(operator, '_x5 0x15', 'b'), renewed('_x5 -90000x15', 'b')],
    firing: { '15': [operator] },
  },
  {
    name: 'a rollout with a gap',
    series: [hasLeader(operator, '0x12 stale'), hasLeader(operator, '_x14 0x5', 'b')],
    firing: { '13': [operator], '15': [operator] },
  },
  {
    name: 'wanted, and dead for two days',
    series: [hasLeader(operator, '0x20'), renewed('-172800x20'), wanted('1x20'), info(operator, 'shop', '1x20')],
    firing: { '9': [], '10': [inShop] },
    says: 'shop/lock%s has had no leader for over 10m.',
  },
  { name: 'not wanted', series: [hasLeader(operator, '0x20'), renewed('0x20'), wanted('0x20')], firing: { '20': [] } },
  { name: 'scaled to zero while firing', series: [hasLeader(operator, '0x20'), wanted('1x12 0x7')], firing: { '12': [inShop], '13': [] } },
  {
    name: 'no word on whether it is wanted',
    series: [hasLeader(operator, '1 0x20'), renewed('-85500x20'), wanted('1 stale'), info(operator, 'shop', '1x20')],
    firing: { '11': [inShop], '15': [inShop], '16': [] },
  },
  {
    name: 'only the older replica remembers who released it',
    series: [hasLeader(operator, '0x20'), wanted('1x20'), hasLeader(operator, '0x20', 'b'), wanted('0x20', 'b')],
    firing: { '10': [inShop] },
  },
  {
    name: 'a new replica knows the lock before the pods',
    series: [hasLeader(operator, '0x20'), renewed('-172800x20'), wanted('1x12 stale 1x7'), info(operator, 'shop', '1x20')],
    firing: { '13': [inShop], '14': [inShop] },
  },
  {
    name: 'a rollout with a gap keeps the namespace',
    series: [hasLeader(operator, '0x12 stale'), wanted('1x12 stale'), hasLeader(operator, '_x14 0x5', 'b'), wanted('_x14 1x5', 'b')],
    firing: { '13': [inShop], '15': [inShop] },
  },
  {
    name: 'expected, and does not exist',
    series: [hasLeader(operator, '0x20'), wanted('1x20'), t.exporter('leader_expected', operator, '1x20')],
    firing: { '10': [inShop] },
  },
  {
    name: 'renamed to look like an etcd, in two replicas',
    series: [hasLeader(renamed, '0x20', r) for r in ['a', 'b']] + [info(renamed, 'data', '1x20', r) for r in ['a', 'b']],
    firing: { '10': [renamed { namespace: 'data' }] },
  },
  {
    name: 'renamed, expected, and deleted',
    series: [hasLeader(renamed, '1 0x30'), wanted('1x30', lock=renamed), info(renamed, 'data', '1 stale')],
    firing: { '11': [renamed { namespace: 'data' }], '30': [renamed { namespace: 'data' }] },
  },
  {
    name: 'the name moves to a lock in another namespace',
    series: [hasLeader(renamed, '0x20'), info(renamed, 'old', '1x2 stale'), info(renamed, 'data', '_x3 1x20')],
    firing: { '20': [renamed { namespace: 'data' }] },
  },
  { name: 'renamed, expected, and never seen', series: [hasLeader(renamed, '0x20'), wanted('1x20', lock=renamed)], firing: { '10': [renamed] } },
  {
    name: 'etcd',
    series: [hasLeader({ component: c }, '0x20') for c in ['etcd', 'etcd-events', 'etcd-cilium']]
            + [t.exporter('etcd_member_info', { component: 'etcd-cilium', role: 'isolated' }, '1x20')],
    firing: { '20': [] },
  },
]) +

t.suite('SplitBrain', [claim('cp8:10259', '1x20'), claim('cp9:10259', '0x20'), clusters('1x20')], [
  {
    name: 'two claims',
    series: [claim('cp2:10259', '0 1x20'), claim('cp1:10259', '1x20'), claim('cp3:10259', '0x20')],
    firing: { '5': [], '6': [scheduler] },
    says: 'Several instances of kube-scheduler%s act as its leader: cp1:10259 cp2:10259',
  },
  {
    name: 'two unelected',
    series: [unelected('cp1'), unelected('cp2'), unelected('cp2', replica='b')],
    firing: { '5': [scheduler] },
    says: 'Several instances of kube-scheduler%s act as its leader: cp1 cp2',
  },
  {
    name: 'etcd has split, and one replica sees only one side',
    series: [clusters('1 2x20'), clusters('1x20', 'b'), clusters('1x20', component='etcd-events')],
    firing: { '5': [], '6': [{ component: 'etcd' }] },
    says: 'The members of etcd%s have split into separate clusters, each with its own data.',
  },
  {
    name: 'a split outlasts a restart, and is mended',
    series: [clusters('2x6 stale'), clusters('_x8 2 1x5', 'b')],
    firing: { '7': [{ component: 'etcd' }], '8': [{ component: 'etcd' }], '9': [] },
  },
  { name: 'one unelected, seen by two replicas', series: [unelected('cp1'), unelected('cp1', replica='b')], firing: { '20': [] } },
  {
    name: "a dead leader's last sample lingers",
    series: [claim('cp1:10259', '1x2'), claim('cp2:10259', '0x2 1x20')],
    firing: { '7': [], '8': [], '9': [] },
  },
  { name: "two k3s servers each hold one of k3s' unnamed elections", series: [claim(i, '1x20', name='') for i in ['cp1:10259', 'cp2:10259']], firing: { '20': [] } },
  {
    name: 'k3s repeats each claim on each port',
    series: [
      claim(port[0], '1x20', port[1], name)
      for port in [['cp1:10259', 'kube-scheduler'], ['cp1:10257', 'kube-controller-manager'], ['cp1:10250', 'kubelet']]
      for name in ['kube-scheduler', 'kube-controller-manager']
    ],
    firing: { '20': [] },
  },
  {
    name: 'a rollout with a gap',
    series: [unelected(holder, r[0], r[1]) for holder in ['cp1', 'cp2'] for r in [['1x6 stale', 'a'], ['_x8 1x5', 'b']]],
    firing: { '7': [scheduler], '9': [scheduler] },
  },
])
