local t = import 'lib.libsonnet';

local scheduler = { component: 'kube-scheduler' };
local seen(values, replica='a', lock=scheduler) = t.exporter('leader_observed_transitions_total', lock, values, replica);
local started(values) = t.series('process_start_time_seconds', { job: 'control-plane-exporter', instance: 'a' }, values);
// From 0 to `count`, with a transition every `minutes`.
local every(minutes, count) = std.join(' ', ['%dx%d' % [n, minutes - 1] for n in std.range(0, count)]);
local never(last) = { [std.toString(minute)]: [] for minute in std.range(0, last) };

local operator = { component: 'shop/lock' };
local inShop = operator { namespace: 'shop' };
local caused(cause, values, replica='a', lock=scheduler) = t.exporter('leader_handovers_total', lock { cause: cause }, values, replica);
// The series of one handover, which starts at its minute and lasts until `end`.
local handover(minute, cause, replica='a', lock=scheduler, end=minute + 15) = t.exporter(
  'leader_handover_timestamp_seconds',
  lock { cause: cause, term: 'term' + minute },
  '_x%d %dx%d stale' % [minute, 60 * minute, end - minute],
  replica,
);

t.suite('LeaderFlapping', [seen('50x400')], [
  {
    name: 'four in an hour',
    series: [seen(every(10, 4))],
    firing: { '39': [], '41': [scheduler] },
    says: 'kube-scheduler%s changed leader over 3 times in an hour, or over 8 times in a day.',
  },
  { name: 'calms down', series: [seen(every(5, 4) + ' 4x60')], firing: { '60': [scheduler], '67': [] } },
  { name: 'nine in a day', series: [seen(every(25, 9))], firing: { '224': [], '226': [scheduler] } },
  { name: 'a rolling upgrade of three nodes', series: [seen(every(5, 3) + ' 3x20')], firing: never(40) },
  {
    name: 'that upgrade, seen by two replicas a scrape apart',
    series: [seen(every(5, 3) + ' 3x10'), seen('0 ' + every(5, 3) + ' 3x10', 'b')],
    firing: never(30),
  },
  {
    name: 'that upgrade, which also moves the exporter',
    series: [seen('7x4 8x4 9x2 stale'), seen('_x8 0 0 1x4 2x20', 'b')],
    firing: never(30),
  },
  { name: 'two before a rollout and two after', series: [seen('0 0 1 1 2 2 stale'), seen('_x5 0 0 1 1 2x9', 'b')], firing: { '9': [], '11': [scheduler] } },
  { name: 'two before a restart and two after', series: [seen('0 0 1 1 2 2 0 0 1 1 2x9'), started('1x5 360x13')], firing: { '9': [], '12': [scheduler] } },
  { name: 'nine in a day, over a rollout', series: [seen(every(25, 5) + ' stale'), seen('_x148 ' + every(25, 4), 'b')], firing: { '247': [], '252': [scheduler] } },
  { name: 'the older replica misses a scrape', series: [seen('20x4 stale 20x9'), seen('0x15', 'b')], firing: never(15) },
  { name: 'the older replica is blind', series: [seen('20x30'), seen(every(5, 4), 'b')], firing: { '22': [scheduler] } },
  { name: 'the Service moves to an older replica', series: [seen('0x6 20x9'), started('500x6 1x9')], firing: never(15) },
  {
    name: "the lock's own count jumps, as after a restore",
    series: [seen('0x15'), t.exporter('leader_transitions_total', scheduler, '40x4 30x10')],
    firing: never(15),
  },

  {
    name: 'three unplanned, of two causes',
    series: [seen(every(10, 3)), caused('oom_killed', every(10, 2) + ' 2x9'), caused('node_lost', '0x29 1x9'), caused('crashed', '0x40'), caused('stopped', '0 1x40')],
    firing: { '30': [], '31': [scheduler] },
    says: 'kube-scheduler%s lost its leader over 2 times in an hour, or over 8 times in a day. Causes: node_lost, oom_killed.',
  },
  { name: 'two unplanned, in two replicas', series: [caused('crashed', every(5, 2) + ' 2x20'), caused('crashed', '0 ' + every(5, 2) + ' 2x20', 'b')], firing: never(30) },
  { name: 'three unplanned in over an hour', series: [caused('crashed', every(31, 3))], firing: { '93': [], '94': [], '95': [] } },
  {
    name: 'the causes are those of the hour',
    series: [caused('node_lost', '0 1x90'), caused('crashed', '0x70 1 2 3x9')],
    firing: { '75': [scheduler] },
    says: 'kube-scheduler%s lost its leader over 2 times in an hour, or over 8 times in a day. Causes: crashed.',
  },
  { name: 'nine unplanned in a day', series: [caused('api_outage', every(35, 9))], firing: { '314': [], '316': [scheduler] } },
  {
    name: 'a rolling upgrade that moves the leader at every step',
    series: [seen(every(3, 7) + ' 7x9'), caused('released', every(6, 3) + ' 3x9'), caused('stopped', '0x2 ' + every(6, 3) + ' 3x9'), caused('unknown', '0x20 1x9')],
    firing: never(30),
  },
  { name: 'two unplanned before a rollout and one after', series: [caused('crashed', '0 0 1 1 2 2 stale'), caused('crashed', '_x5 0 0 1x9', 'b')], firing: { '7': [], '9': [scheduler] } },
  { name: 'two unplanned before a restart and one after', series: [caused('crashed', '0 0 1 1 2 2 0 0 1x9'), started('1x5 360x13')], firing: { '8': [], '9': [scheduler] } },
  {
    name: 'each handover takes the exporter with it',
    series: [handover(n * 5, 'unobserved', 'pod' + n, end=n * 5 + 4) for n in [1, 2, 3]] + [caused('unobserved', '_x%d 1x4 stale' % (n * 5), 'pod' + n) for n in [1, 2, 3]],
    firing: { '15': [], '16': [scheduler] },
    says: 'kube-scheduler%s lost its leader over 2 times in an hour, or over 8 times in a day. Causes: unobserved.',
  },
  {
    name: 'two replicas differ on the cause of two handovers',
    series: [caused('unknown', every(5, 2) + ' 2x9'), caused('api_outage', every(5, 2) + ' 2x9', 'b')]
            + [handover(m, r[0], r[1]) for m in [5, 10] for r in [['unknown', 'a'], ['api_outage', 'b']]],
    firing: never(20),
  },
  { name: 'handovers age by their own time', series: [caused('crashed', '3x80')] + [handover(m, 'crashed') for m in [1, 2, 3]], firing: { '60': [scheduler], '62': [] } },
  { name: 'Prometheus starts beside an old exporter', series: [seen('9x20')] + [caused(c, '1x20') for c in ['crashed', 'unknown', 'node_lost']], firing: never(5) },
  { name: 'a missed scrape', series: [seen('9x4 stale 9x9')] + [caused(c, '1x4 stale 1x9') for c in ['crashed', 'unknown', 'node_lost']], firing: never(12) },
  {
    name: "an operator's series appear at 1",
    series: [seen(every(5, 3), lock=operator), caused('crashed', '_x5 1x4 2x9', lock=operator), caused('oom_killed', '_x15 1x4', lock=operator)],
    firing: { '15': [], '16': [inShop] },
    says: 'shop/lock%s lost its leader over 2 times in an hour, or over 8 times in a day. Causes: crashed, oom_killed.',
  },
  {
    name: 'a renamed lock',
    series: [caused('crashed', '0+1x9', lock={ component: 'shop' }), t.exporter('leader_info', { component: 'shop', lock_namespace: 'prod' }, '1x9')],
    firing: { '5': [{ component: 'shop', namespace: 'prod' }] },
  },
  {
    name: 'a busy mutex, which rests after a restart',
    series: [seen('0+5x9 0x20', lock=operator), caused('released', '_ 5+5x8 stale', lock=operator), started('1x9 600x20')],
    firing: never(30),
  },
  {
    name: 'etcd',
    series: [caused('unknown', '0+1x9', lock={ component: 'etcd' }), t.exporter('leader_info', { component: 'etcd', namespace: 'monitoring' }, '1x9')],
    firing: { '5': [{ component: 'etcd' }] },
  },
])
