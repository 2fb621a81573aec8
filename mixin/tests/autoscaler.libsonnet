local t = import 'lib.libsonnet';

local blue = { node_group: 'blue' };
local group(target, registered, replica='a') = [
  t.exporter('autoscaler_target_nodes', blue, target, replica),
  t.exporter('autoscaler_registered_nodes', blue, registered, replica),
];
local nodes(state, values) = t.exporter('autoscaler_nodes', blue { state: state }, values);
local written(values) = t.exporter('autoscaler_status_timestamp_seconds', {}, values);

t.suite('NodesNotRegistering', group('1+1x40', '1+1x40') + [written('0+60x40')], [
  {
    name: 'no progress',
    series: group('3 5x20', '3x20') + [written('0+60x20')],
    firing: { '10': [], '11': [blue] },
    says: 'Node group blue%s has machines that do not register as Nodes.',
  },
  { name: 'progress stops', series: group('9x30', '3 4 5x30'), firing: { '20': [], '22': [blue] } },
  { name: 'long unregistered', series: group('3x20', '3x20') + [nodes('long_unregistered', '2x20')], firing: { '10': [blue] } },
  { name: 'just started', series: group('3x20', '3x20') + [nodes('unregistered', '2x20'), nodes('long_unregistered', '0x20')], firing: { '20': [] } },
  { name: 'a steady scale-up', series: group('50x40', '3x7 4x7 5x7 6x7 7x7'), firing: { '15': [], '23': [], '39': [] } },
  { name: 'a scale-down', series: group('3x20', '5x20'), firing: { '20': [] } },
  { name: 'a status left behind', series: group('5x20', '3x20') + [written('-60x20')], firing: { '10': [], '20': [] } },
  { name: 'two replicas', series: group('5x20', '3x20') + group('5x20', '3x20', 'b'), firing: { '10': [blue] } },
  {
    name: 'a rollout with a gap',
    series: group('5x11 stale', '3x11 stale') + group('_x13 5x9', '_x13 3x9', 'b'),
    firing: { '12': [blue], '14': [blue] },
  },
])
