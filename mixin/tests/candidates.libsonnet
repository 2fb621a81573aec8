local t = import 'lib.libsonnet';

local record = 'component_namespace_pod:control_plane_candidate:max';
// The very query that the docs give.
local queries = [std.split(block, '```')[0] for block in std.split(importstr '../../docs/recipes.md', '```promql\n')[1:]];
local join = [query for query in queries if std.findSubstr(record, query) != []][0];

// The lock is not in the pods' namespace, and the exporter's series has its own pod's labels.
local lock = 'kube-system/cert-manager-controller';
local candidate(pod, values, replica='a', component=lock, cluster='') = t.exporter('candidate', {
  cluster: cluster,
  component: component,
  candidate_namespace: 'cert-manager',
  candidate_pod: pod,
  namespace: 'monitoring',
  pod: 'exporter-' + replica,
}, values, replica);
local acquired(values, replica) = t.exporter('leader_acquire_timestamp_seconds', { component: lock }, values, replica);
local pod(name, cluster='') = { namespace: 'cert-manager', pod: name } + if cluster == '' then {} else { cluster: cluster };
local own(labels) = t.series('certmanager_certificate_ready_status', labels, '1x9');
local copies = [own(pod('one')), own(pod('two')), own(pod('one') { namespace: 'other' })];
local test(name, series, want) = t.query(name, series, '1 * (%s)' % join, want);

t.files('candidates', [
  test('a handover', copies + [candidate('one', '1x4 0x4'), candidate('two', '0x4 1x4')], { '4': [pod('one')], '5': [pod('two')] }),
  test('no leader', copies + [candidate('one', '0x9'), candidate('two', '0x9')], { '5': [] }),
  test(
    'pods behind several locks, in two replicas',
    copies + std.flattenArrays([
      [candidate('one', '1x9', r), candidate('two', '0x9', r)]
      + [candidate('one', '1x9', r, 'shop/same'), candidate('two', '0x9', r, 'shop/same')]
      + [candidate('one', '0x9', r, 'shop/other'), candidate('two', '1x9', r, 'shop/other')]
      for r in ['a', 'b']
    ]),
    { '5': [pod('one')] },
  ),
  test(
    'one replica is a scrape behind',
    copies + [candidate('one', '1x4 0x4'), candidate('two', '0x4 1x4'), acquired('1x4 300x4', 'a')]
    + [candidate('one', '1x5 0x3', 'b'), candidate('two', '0x5 1x3', 'b'), acquired('1x5 300x3', 'b')],
    { '4': [pod('one')], '5': [pod('two')], '6': [pod('two')] },
  ),
  test(
    'the replica with the newer term knows no pods',
    copies + [candidate('one', '1x9'), acquired('1x9', 'a'), acquired('2x9', 'b')],
    { '5': [pod('one')] },
  ),
  test(
    'two clusters whose pods have the same names',
    [own(pod(p, c)) for p in ['one', 'two'] for c in ['east', 'west']] + [candidate('one', '1x9', cluster='east'), candidate('two', '1x9', cluster='west')],
    { '5': [pod('one', 'east'), pod('two', 'west')] },
  ),
], [record])
