local t = import 'lib.libsonnet';

local member(n, job='kube-etcd') = { component: 'etcd', job: job, instance: '192.0.2.%d:2379' % n, target_node: 'cp' + n };
local scheduler = { component: 'kube-scheduler', job: 'kube-scheduler', instance: '192.0.2.1:10259', target_node: 'cp1' };
local listed(target, values='1x30', replica='a', route='direct', problem='') = t.exporter('target_info', {
  component: target.component,
  target_job: target.job,
  target_instance: target.instance,
  target_node: target.target_node,
  route: route,
  auth: 'token',
  problem: problem,
}, values, replica);
local scraped(name, target, values) = t.series(name, { job: target.job, instance: target.instance }, values);
local up(target, values) = scraped('up', target, values);

// One listed member for each of these `up` series.
local etcd(ups, job='kube-etcd', list='1x30') = std.flattenArrays([
  [listed(member(i + 1, job), list), up(member(i + 1, job), ups[i])]
  for i in std.range(0, std.length(ups) - 1)
]);
local alive = '1x30';
local dies = '1 0x30';
local main = { job: 'kube-etcd' };
// What the exporter says of an etcd cluster whose members have these roles.
local asked(roles, tolerated, hasLeader='1x30', component='etcd', replica='a', list='1x30') = [
  t.exporter('etcd_member_info', { component: component, target_instance: member(n).instance, target_node: 'cp' + n, role: roles[n - 1] }, list, replica)
  for n in std.range(1, std.length(roles))
] + [
  t.exporter('etcd_failures_tolerated', { component: component }, tolerated, replica),
  t.exporter('has_leader', { component: component }, hasLeader, replica),
];
local oneDown = ['leader', 'follower', 'down'];
local twoDown = ['isolated', 'down', 'down'];
local atRisk = main { component: 'etcd' };
local eks(list) = [listed(member(n), list, route='apiserver') for n in [1, 2]] + [up(member(1), alive), up(member(2), dies)];
local away = '1 1 stale';
local learner(n, values='1 stale') = scraped('etcd_server_is_learner', member(n), values);
local leads(n, committed) = [scraped('etcd_server_is_leader', member(n), alive), scraped('etcd_server_proposals_committed_total', member(n), committed)];
local strangers(values='0x30') = [up(main { instance: '192.0.2.%d:2381' % n }, values) for n in [1, 2, 3]];
local healthy = asked(['leader', 'follower', 'follower'], '1x30') + etcd([alive, alive, alive]) + [listed(scheduler), up(scheduler, alive)];

t.suite('EtcdNoQuorum', healthy, [
  {
    name: 'two of three down',
    series: etcd([alive, dies, dies]),
    firing: { '2': [], '3': [main] },
    says: '66.67%% of the members of kube-etcd%s are down or see no leader.',
  },
  { name: 'two of four down', series: etcd([alive, alive, dies, dies]), firing: { '3': [main] } },
  { name: 'the only member down', series: etcd([dies]), firing: { '3': [main] } },
  {
    name: 'one down and one leaderless',
    series: etcd([alive, alive, dies]) + [scraped('etcd_server_has_leader', member(1), dies)],
    firing: { '3': [main] },
  },
  {
    name: 'one of three is both down and leaderless',
    series: etcd([alive, alive, dies]) + [scraped('etcd_server_has_leader', member(3), dies)],
    firing: { '9': [] },
  },
  { name: 'one of three down', series: etcd([alive, alive, dies]), firing: { '9': [] } },
  { name: 'two of five down', series: etcd([alive, alive, alive, dies, dies]), firing: { '9': [] } },
  { name: 'listed and never scraped', series: [listed(member(n), route='none', problem='loopback') for n in [1, 2, 3]], firing: { '9': [] } },
  { name: 'no scrape ever worked', series: etcd(['0x9', '0x9', '0x9']), firing: { '9': [] } },
  { name: 'the one scraped member of three is down', series: etcd([dies]) + [listed(member(2)), listed(member(3))], firing: { '9': [] } },
  {
    name: 'the events cluster alone',
    series: etcd([alive, alive, alive]) + etcd([alive, dies, dies], 'kube-etcd-events'),
    firing: { '9': [{ job: 'kube-etcd-events' }] },
  },
  {
    name: 'two replicas',
    series: etcd([alive, dies, dies]) + [listed(member(n), replica='b') for n in [1, 2, 3]],
    firing: { '3': [main] },
  },
  {
    name: 'two replicas differ on a problem',
    series: etcd([alive, alive, dies]) + [listed(member(3), replica='b', problem='unreachable')],
    firing: { '9': [] },
  },
  { name: 'the exporter dies too', series: etcd([alive, dies, dies], list='1 1 stale'), firing: { '3': [main], '20': [main] } },
  {
    name: "another config's unreachable targets share the job",
    series: etcd([alive, alive, alive]) + strangers(),
    firing: { '9': [] },
  },
  { name: 'they share the job, and the exporter dies', series: etcd([alive, alive, alive], list=away) + strangers(), firing: { '9': [] } },
  { name: 'the exporter was never seen', series: etcd([alive, dies, dies], list='_'), firing: { '3': [main] } },
  {
    name: 'a learner never started beside the only voter, so the margin is unknown',
    series: etcd([alive, '0x30']) + asked(['leader', 'down'], '_'),
    firing: { '9': [] },
  },
  { name: 'that learner, with no exporter', series: etcd([alive, '0x30'], list=away) + leads(1, '0+60x30'), firing: { '9': [] } },
  { name: 'a learner and a voter die, with no exporter', series: etcd([alive, alive, dies, dies], list=away) + [learner(4)], firing: { '9': [] } },
  {
    name: 'live learners do not make up a quorum',
    series: etcd([alive, dies, dies, alive, alive], list=away) + [learner(n, alive) for n in [4, 5]],
    firing: { '3': [main] },
  },
  { name: 'a learner was promoted', series: etcd([alive, dies, dies], list=away) + [learner(3, '1 0 stale')], firing: { '4': [main] } },
  { name: 'a leader whose disk hangs vouches for nothing', series: etcd([alive, dies, dies], list=away) + leads(1, '7x30'), firing: { '3': [main] } },
  { name: 'one member is stalled and one down', series: asked(['isolated', 'stalled', 'down'], '1 -1x30', dies), firing: { '3': [main] } },
  { name: "one of EKS' two API addresses fails", series: eks('1x30'), firing: { '9': [] } },
  { name: 'the same, and the exporter dies', series: eks('1 stale'), firing: { '20': [] } },
  {
    name: 'the scrapes and two replicas all say so, in one alert',
    series: etcd([alive, dies, dies]) + asked(twoDown, '1 -1x30', dies) + asked(twoDown, '1 -1x30', dies, replica='b'),
    firing: { '2': [], '3': [main] },
  },
  {
    name: 'only the exporter says so',
    series: asked(twoDown, '1 -1x30', dies, 'etcd-events'),
    firing: { '2': [], '3': [{ job: 'kube-etcd-events' }] },
    says: 'Too many of the members of kube-etcd-events%s are down or see no leader.',
  },
  { name: 'a new exporter finds one member, which has no leader', series: asked(['isolated', 'unchecked', 'unchecked'], '_', '0x9'), firing: { '2': [main] } },
  { name: 'an election', series: asked(oneDown, '1 0x9', '1 0 1x9'), firing: { '3': [], '4': [] } },
  {
    name: 'a rollout with a gap',
    series: asked(twoDown, '-1x4 stale', '0x4 stale', list='1x4 stale') + asked(twoDown, '_x6 -1x5', '_x6 0x5', replica='b', list='_x6 1x5'),
    firing: { '5': [main], '7': [main] },
  },
  { name: 'a learner and one voter of three are down', series: etcd([alive, alive, dies, dies]) + asked(oneDown + ['down'], '0x9'), firing: { '9': [] } },
  {
    name: 'the exporter cannot ask, and the pods still look ready',
    series: etcd([alive, dies, dies]) + asked(['follower', 'follower', 'follower'], '1x9', '_'),
    firing: { '3': [main] },
  },
]) +

t.suite('EtcdQuorumAtRisk', healthy, [
  {
    name: 'one of three is down, in two replicas',
    series: asked(oneDown, dies) + asked(oneDown, dies, replica='b'),
    firing: { '15': [], '16': [atRisk] },
    says: 'etcd%s has had no failure to spare for 15m. cp3 is down.',
  },
  { name: 'two members', series: asked(['leader', 'follower'], '0x30'), firing: { '15': [atRisk] } },
  { name: 'one member, in two replicas', series: asked(['leader'], '0x30') + asked(['leader'], '0x30', replica='b'), firing: { '30': [] } },
  { name: 'one member and a learner', series: asked(['leader', 'learner'], '0x30'), firing: { '30': [] } },
  { name: 'one of five is down', series: asked(oneDown + ['follower', 'follower'], '1x30'), firing: { '30': [] } },
  { name: 'an upgrade takes each down for nine minutes', series: asked(oneDown, '0x8 1 0x8 1 0x8 1'), firing: { '18': [], '28': [] } },
  { name: 'EtcdNoQuorum covers it', series: asked(twoDown, '-1x30', '0x30'), firing: { '30': [] } },
  { name: 'a member is unchecked', series: asked(['leader', 'follower', 'unchecked'], '_'), firing: { '30': [] } },
  { name: 'only one replica cannot reach a member', series: asked(oneDown, '0x30') + asked(['leader', 'follower', 'follower'], '1x30', replica='b'), firing: { '30': [] } },
  {
    name: 'the events cluster alone',
    series: healthy + asked(oneDown, '0x30', component='etcd-events'),
    firing: { '15': [{ component: 'etcd-events', job: 'kube-etcd-events' }] },
  },
  {
    name: 'a disk hangs',
    series: etcd([alive, alive, alive]) + asked(['leader', 'follower', 'stalled'], '0x30'),
    firing: { '15': [atRisk] },
    says: 'etcd%s has had no failure to spare for 15m. cp3 is stalled.',
  },
  {
    name: 'the exporter dies with the member',
    series: etcd([alive, alive, dies], list='1 stale') + asked(['leader', 'follower', 'follower'], '1 stale', '1 stale', list='1 stale'),
    firing: { '15': [], '16': [atRisk] },
    says: 'etcd%s has had no failure to spare for 15m.',
  },
  {
    name: 'it comes back, and the wait goes on',
    series: etcd([alive, alive, dies], list='1 stale _ 1x27') + asked(oneDown, '_x3 0x27', '_x3 1x27', list='_x3 1x27'),
    firing: { '15': [], '16': [atRisk] },
  },
  { name: 'no exporter, and one of five is down', series: etcd([alive, alive, alive, alive, dies], list=away), firing: { '30': [] } },
  { name: 'no exporter, and two of five are down', series: etcd([alive, alive, alive, dies, dies], list=away), firing: { '16': [atRisk] } },
  { name: 'no exporter, and no quorum', series: etcd([alive, dies, dies], list=away), firing: { '30': [] } },
  { name: 'no exporter, and a learner dies', series: etcd([alive, alive, alive, dies], list=away) + [learner(4)], firing: { '30': [] } },
  { name: 'no exporter, and a learner never started', series: etcd([alive, alive, alive, '0x30'], list=away), firing: { '30': [] } },
  { name: 'only a scrape fails', series: etcd([alive, alive, dies]) + asked(['leader', 'follower', 'follower'], '1x30'), firing: { '30': [] } },
  { name: 'a restart', series: asked(oneDown, '0x16 stale 0x9'), firing: { '17': [atRisk], '19': [atRisk] } },
]) +

local alarm(name, values, replica='a', component='etcd') = t.exporter('etcd_alarm', { component: component, alarm: name }, values, replica);
local alarmed = main { component: 'etcd' };

t.suite('EtcdAlarm', healthy, [
  {
    name: 'out of space, and disarmed',
    series: healthy + [alarm('NOSPACE', '_ 1x4 stale')],
    firing: { '1': [], '2': [alarmed], '5': [alarmed], '6': [] },
  },
  {
    name: 'two alarms, and a replica that cannot name them, are one alert',
    series: [alarm('NOSPACE', '1x9'), alarm('CORRUPT', '_x3 1x6'), alarm('unknown', '1x9', 'b')],
    firing: { '1': [alarmed], '3': [alarmed] },
    says: 'etcd%s has raised an alarm (CORRUPT, NOSPACE), and refuses writes until it is disarmed.',
  },
  {
    name: 'the events cluster, whose etcd names no alarm',
    series: healthy + [alarm('unknown', '1x9', component='etcd-events')],
    firing: { '1': [{ component: 'etcd-events', job: 'kube-etcd-events' }] },
    says: 'etcd-events%s has raised an alarm, and refuses writes until it is disarmed.',
  },
  { name: 'none', series: healthy, firing: { '9': [] } },
  {
    name: 'a new exporter has yet to ask',
    series: asked(['leader'], '_', list='1x4 stale') + [alarm('NOSPACE', '1x4 stale')]
            + asked(['unchecked'], '_', replica='b', list='_x5 1 stale') + [alarm('NOSPACE', '_x6 1x5', 'b')],
    firing: { '5': [alarmed], '6': [alarmed] },
  },
]) +

t.suite('TargetDown', healthy, [
  {
    name: 'down',
    series: [listed(scheduler), up(scheduler, dies)],
    firing: { '10': [], '11': [scheduler] },
    says: 'kube-scheduler at 192.0.2.1:10259 on cp1%s fails its scrapes, or its static pod is gone.',
  },
  { name: 'the exporter dies with it', series: [listed(scheduler, '1 stale'), up(scheduler, dies)], firing: { '10': [], '11': [scheduler], '30': [scheduler] } },
  {
    name: 'a new exporter comes, and the wait goes on',
    series: [listed(scheduler, '1 stale'), listed(scheduler, '_x3 1x20', 'b', problem='unreachable'), up(scheduler, dies)],
    firing: { '10': [], '11': [scheduler] },
  },
  {
    name: 'it was once listed without its Node',
    series: [listed(scheduler { target_node: '' }, '1 stale'), listed(scheduler, '_ 1 stale'), up(scheduler, '1 1 0x20')],
    firing: { '12': [scheduler] },
  },
  { name: 'the exporter dies alone', series: etcd([alive, alive, alive], list=away) + strangers(dies), firing: { '20': [] } },
  { name: 'it was missing, came back, and the exporter died', series: [listed(scheduler, away, problem='missing'), up(scheduler, '0 1x20')], firing: { '20': [] } },
  { name: 'it is no longer listed', series: etcd([alive]) + [listed(member(2), away), up(member(2), dies)], firing: { '20': [] } },
  {
    name: 'the exporter was never seen',
    series: [up(scheduler, dies), up(member(1), dies)] + strangers(),
    firing: { '11': [{ [k]: target[k] for k in ['component', 'job', 'instance'] } for target in [scheduler, member(1)]] },
  },
  { name: 'missing', series: [listed(scheduler, route='none', problem='missing')], firing: { '10': [scheduler] } },
  { name: 'has no route', series: [listed(scheduler, route='none', problem='loopback'), up(scheduler, '0x20')], firing: { '20': [] } },
  { name: 'only the exporter cannot reach it', series: [listed(scheduler, problem='unreachable'), up(scheduler, alive)], firing: { '20': [] } },
  {
    name: 'the cloud hides the control plane',
    series: [t.exporter('cluster_info', { distribution: 'gke', managed: 'true' }, '1x20'), up({ job: 'shop', instance: 'web' }, '0x20')],
    firing: { '20': [] },
  },
  {
    name: 'two replicas differ on the problem',
    series: [listed(scheduler), listed(scheduler, '_x5 1x20', 'b', problem='missing'), up(scheduler, '0x20')],
    firing: { '20': [scheduler] },
  },
  {
    name: 'a rollout with a gap',
    series: [listed(scheduler, '1x11 stale'), listed(scheduler, '_x13 1x9', 'b'), up(scheduler, '0x15 1x5')],
    firing: { '12': [scheduler], '14': [scheduler], '16': [] },
  },
]) +

t.suite('TargetNotScraped', healthy, [
  {
    name: 'no job for its credential',
    series: [listed(scheduler), listed(scheduler, replica='b')],
    firing: { '9': [], '10': [scheduler] },
    says: 'kube-scheduler at 192.0.2.1:10259 on cp1%s is listed, but no scrape job picks it up.',
  },
  {
    name: 'loopback',
    series: [listed(scheduler, route='none', problem='loopback')],
    firing: { '10': [scheduler { severity: 'info' }] },
    says: 'kube-scheduler at 192.0.2.1:10259 on cp1%s listens only on loopback. Turn on the relay to scrape it.',
  },
  { name: 'scraped, though down', series: [listed(scheduler), up(scheduler, '0x20')], firing: { '20': [] } },
  { name: 'only its peer is scraped', series: etcd([alive]) + [listed(member(2))], firing: { '10': [member(2)] } },
  {
    name: 'a rollout with a gap',
    series: [listed(scheduler, '1x11 stale'), listed(scheduler, '_x13 1x9', 'b')],
    firing: { '12': [scheduler], '14': [scheduler] },
  },
])
