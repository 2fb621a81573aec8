{
  local lib = (import '../lib/alert.libsonnet')($._config),

  prometheusAlerts+:: {
    groups+: [
      { name: 'control-plane-elections', rules: (import 'elections.libsonnet')(lib) },
      // Apart, because it reads a day of samples and must not delay a page.
      { name: 'control-plane-flapping', rules: (import 'flapping.libsonnet')(lib) },
      { name: 'control-plane-targets', rules: (import 'etcd.libsonnet')(lib) + (import 'targets.libsonnet')(lib) },
      { name: 'control-plane-autoscaler', rules: (import 'autoscaler.libsonnet')(lib) },
      { name: 'control-plane-relay', rules: (import 'relay.libsonnet')(lib) },
      { name: 'control-plane-exporter', rules: (import 'exporter.libsonnet')(lib) },
    ],
  },
}
