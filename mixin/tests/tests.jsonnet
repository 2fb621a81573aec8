// The input of `promtool test rules`. internal/test/consumers renders and runs it.
function(rules) {
  rule_files: [rules],
  evaluation_interval: '1m',
  tests: (import 'elections.libsonnet') +
         (import 'flapping.libsonnet') +
         (import 'targets.libsonnet') +
         (import 'autoscaler.libsonnet') +
         (import 'relay.libsonnet') +
         (import 'exporter.libsonnet'),
}
