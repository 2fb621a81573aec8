{
  local lib = (import '../lib/alert.libsonnet')($._config),
  local scraped = (import 'etcd.libsonnet')(lib) + (import 'targets.libsonnet')(lib),

  prometheusAlerts+:: {
    groups+: [
      { name: 'control-plane-elections', rules: (import 'elections.libsonnet')(lib) },
      // Apart, because it reads a day of samples and must not delay a page.
      { name: 'control-plane-flapping', rules: (import 'flapping.libsonnet')(lib) },
      // So are the warnings that remember a day of targets.
      { name: 'control-plane-etcd', rules: [rule for rule in scraped if rule.severity == 'critical'] },
      { name: 'control-plane-targets', rules: [rule for rule in scraped if rule.severity != 'critical'] },
      { name: 'control-plane-instances', rules: (import 'instances.libsonnet')(lib) },
      { name: 'control-plane-guard', rules: (import 'guard.libsonnet')(lib) },
      { name: 'control-plane-autoscaler', rules: (import 'autoscaler.libsonnet')(lib) },
      { name: 'control-plane-relay', rules: (import 'relay.libsonnet')(lib) },
      { name: 'control-plane-exporter', rules: (import 'exporter.libsonnet')(lib) },
    ],
  },
}
