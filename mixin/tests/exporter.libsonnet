local t = import 'lib.libsonnet';

local up(values, replica='a') = t.series('up', { job: 'control-plane-exporter', instance: replica }, values);
local reloaded(values, replica='a') = t.exporter('exporter_config_last_reload_successful', {}, values, replica);
local ignored(reason, values) = t.exporter('exporter_locks_ignored', { reason: reason }, values);
local pods(values, replica='a') = t.sees(values, replica, 'pods');
local healthy = [up('1x40'), t.sees('1x40'), pods('1x40'), reloaded('1x40'), ignored('limit', '0x40')];

t.suite('APIUnreachable', healthy, [
  {
    name: 'every replica is blind',
    series: [t.sees('1 0x9'), t.sees('1 0x9', 'b')],
    firing: { '5': [], '6': [{}] },
    says: 'No replica of control-plane-exporter%s has been able to read Leases from the API server for 5m. Who leads is unknown.',
  },
  { name: 'one replica is', series: [t.sees('0x9'), t.sees('1x9', 'b')], firing: { '9': [] } },
  { name: 'another source is', series: [t.sees('1x9'), pods('0x9')], firing: { '9': [] } },
  { name: 'a new replica starts blind', series: [t.sees('1x2 stale'), t.sees('_x3 0 1x9', 'b')], firing: { '4': [], '9': [] } },
  { name: 'a restart in the outage', series: [t.sees('0x6 stale 0x9')], firing: { '7': [{}], '9': [{}] } },
]) +

t.suite('ExporterDown', healthy, [
  {
    name: 'no replica answers',
    series: [up('1 0x9'), up('1 0x9', 'b')],
    firing: { '5': [], '6': [{}] },
    says: 'No replica of control-plane-exporter%s is up. Its alerts cannot fire, and the target list is frozen.',
  },
  { name: 'its targets vanish', series: [up('1 stale')], firing: { '6': [{}], '30': [{}] } },
  { name: 'one replica answers', series: [up('0x9'), up('1x9', 'b')], firing: { '9': [] } },
  { name: 'a rollout with a gap', series: [up('1 0 stale'), up('_x4 1x9', 'b')], firing: { '6': [], '12': [] } },
]) +

t.suite('ExporterDegraded', healthy, [
  {
    name: 'a source is blind',
    series: [t.sees('1x20'), pods('1 0x20'), pods('1 0x20', 'b')],
    firing: { '10': [], '11': [{ source_name: 'pods' }] },
    says: 'control-plane-exporter%s cannot read its source pods.',
  },
  {
    name: 'a reload failed',
    series: [reloaded('0x20'), reloaded('1x20', 'b')],
    firing: { '10': [{}] },
    says: 'control-plane-exporter%s could not reload its config file, and keeps the old one.',
  },
  {
    name: 'locks are ignored',
    series: [ignored('limit', '7x20'), ignored('unreadable', '0x20')],
    firing: { '10': [{ reason: 'limit' }] },
    says: 'control-plane-exporter%s ignores some locks (reason: limit).',
  },
  { name: 'another replica still sees', series: [pods('0x20'), pods('1x20', 'b')], firing: { '20': [] } },
  { name: 'APIUnreachable covers it', series: [t.sees('0x20'), pods('0x20')], firing: { '20': [] } },
  {
    name: 'a rollout with a gap',
    series: [pods('0x11 stale'), pods('_x13 0x9', 'b')],
    firing: { '12': [{ source_name: 'pods' }], '14': [{ source_name: 'pods' }] },
  },
])
