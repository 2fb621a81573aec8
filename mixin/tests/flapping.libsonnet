local t = import 'lib.libsonnet';

local scheduler = { component: 'kube-scheduler' };
local seen(values, replica='a') = t.exporter('leader_observed_transitions_total', scheduler, values, replica);
local started(values) = t.series('process_start_time_seconds', { job: 'control-plane-exporter', instance: 'a' }, values);
// From 0 to `count`, with a transition every `minutes`.
local every(minutes, count) = std.join(' ', ['%dx%d' % [n, minutes - 1] for n in std.range(0, count)]);
local never(last) = { [std.toString(minute)]: [] for minute in std.range(0, last) };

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
])
