local t = import 'lib.libsonnet';

local instance(component, job, port) = { component: component, job: job, instance: '192.0.2.1:' + port, target_node: 'cp1' };
local api = instance('kube-apiserver', 'apiserver', 6443);
local scheduler = instance('kube-scheduler', 'kube-scheduler', 10259);
local etcd = instance('etcd', 'kube-etcd', 2379);
local events = instance('etcd-events', 'kube-etcd-events', 2382);
local of(name, target, values, replica='a') = t.exporter(
  name, { component: target.component, target_instance: target.instance, target_node: std.get(target, 'target_node', '') }, values, replica
);
local state(target, values, replica='a') = of('target_healthy', target, values, replica);
local tolerated(values) = t.exporter('etcd_failures_tolerated', { component: 'etcd' }, values);

local day = 24 * 3600;
local year = 365 * day;
local certificate(target, expiry, lifetime, replica='a') = [
  of('target_cert_expiry_timestamp_seconds', target, expiry, replica),
  of('target_cert_lifetime_seconds', target, std.join(' ', [
    if std.member(run, 'x') then lifetime + 'x' + std.split(run, 'x')[1] else run
    for run in std.split(expiry, ' ')
  ]), replica),
];
local endsIn(seconds) = '%dx20' % seconds;

t.suite('InstanceFailing', [state(target, '1x30') for target in [api, scheduler, etcd]] + [tolerated('0x30')], [
  {
    name: 'an API server, in two replicas',
    series: [state(api, '1 0x20'), state(api, '1 0x20', 'b'), tolerated('0x20')],
    firing: { '10': [], '11': [api] },
    says: 'kube-apiserver at 192.0.2.1:6443 on cp1%s has been failing for 10m.',
  },
  {
    name: 'the member that etcd could spare',
    series: [state(etcd, '0x20'), tolerated('0x20')],
    firing: { '10': [etcd] },
    says: 'etcd at 192.0.2.1:2379 on cp1%s has been failing for 10m. Its etcd cluster has no failure to spare.',
  },
  local onNoNode = { [k]: etcd[k] for k in ['component', 'job', 'instance'] };
  {
    name: 'one member of five, on a host that is no Node',
    series: [state(onNoNode, '0x20'), tolerated('1x20')],
    firing: { '10': [onNoNode] },
    says: 'etcd at 192.0.2.1:2379%s has been failing for 10m.',
  },
  { name: 'each has the job of its scrapes', series: [state(target, '0x20') for target in [scheduler, events]], firing: { '10': [scheduler, events] } },
  { name: 'an upgrade takes it down for nine minutes', series: [state(api, '0x8 1x9')], firing: { '8': [], '10': [] } },
  { name: 'only one replica cannot reach it', series: [state(api, '0x20'), state(api, '1x20', 'b')], firing: { '20': [] } },
  { name: 'unchecked', series: [state(api, '0 stale'), state(scheduler, '1x20')], firing: { '20': [] } },
  {
    name: 'a rollout with a gap',
    series: [state(api, '0x11 stale'), state(api, '_x13 0x2 1x5', 'b')],
    firing: { '12': [api], '14': [api], '16': [] },
  },
]) +

t.suite('CertificateExpiring', certificate(api, endsIn(300 * day), year), [
  {
    name: '27 days of a year are left, in two replicas',
    series: certificate(api, endsIn(27 * day + 300), year) + certificate(api, endsIn(27 * day + 300), year, 'b'),
    firing: { '4': [], '5': [api] },
    says: 'The certificate of kube-apiserver at 192.0.2.1:6443 on cp1%s expires in 27d 0h 0m 0s.',
  },
  { name: '29 days of a year', series: certificate(api, endsIn(29 * day), year), firing: { '20': [] } },
  { name: '29 days of ten years', series: certificate(api, endsIn(29 * day), 10 * year), firing: { '20': [] } },
  { name: 'four days of thirty', series: certificate(etcd, endsIn(4 * day), 30 * day), firing: { '20': [] } },
  { name: 'the last three days of thirty begin', series: certificate(etcd, endsIn(3 * day + 30), 30 * day), firing: { '5': [], '6': [etcd] } },
  {
    name: 'expired',
    series: certificate(etcd, endsIn(1), year),
    firing: { '9': [etcd] },
    says: 'The certificate of etcd at 192.0.2.1:2379 on cp1%s has expired.',
  },
  { name: 'renewed', series: certificate(api, '%dx9 %dx9' % [day, year], year), firing: { '9': [api], '10': [] } },
  {
    name: 'a restart',
    series: certificate(api, '%dx9 stale' % day, year),
    firing: { '10': [api] },
    says: 'The certificate of kube-apiserver at 192.0.2.1:6443 on cp1%s needs renewing.',
  },
])
