{
  local grafana = import '../lib/dashboard.libsonnet',

  grafanaDashboards+:: {
    'control-plane-leaders.json': (import 'leaders.libsonnet')(grafana($._config)),
    'control-plane-targets.json': (import 'targets.libsonnet')(grafana($._config)),
    'control-plane-fleet.json': (import 'fleet.libsonnet')(grafana($._config, fleet=true)),
  },
}
