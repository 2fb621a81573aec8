// The files for `promtool test rules`: jsonnet --multi DIR tests.jsonnet
// internal/test/consumers renders and runs them.
(import 'elections.libsonnet') +
(import 'flapping.libsonnet') +
(import 'targets.libsonnet') +
(import 'instances.libsonnet') +
(import 'guard.libsonnet') +
(import 'autoscaler.libsonnet') +
(import 'relay.libsonnet') +
(import 'exporter.libsonnet') +
(import 'candidates.libsonnet') +
(import 'clusters.libsonnet')
