local t = import 'lib.libsonnet';

local complete(values, replica='a') = t.exporter('guard_complete', {}, values, replica);

t.suite('GuardIncomplete', [complete('1x30')], [
  {
    name: 'a wrong count, in two replicas',
    series: [complete('1 0x20'), complete('1 0x20', 'b')],
    firing: { '15': [], '16': [{}] },
    says: 'There is not one guard for each control-plane Node%s, so a drain may pass unchecked, or none at all.',
  },
  { name: 'a surge', series: [complete('1 0x10 1x10')], firing: { '16': [], '20': [] } },
  { name: 'a restart', series: [complete('0x17 stale 0x5')], firing: { '18': [{}], '20': [{}] } },
])
