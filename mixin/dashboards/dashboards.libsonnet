{
  local g = (import '../lib/dashboard.libsonnet')($._config),

  grafanaDashboards+:: {
    'control-plane-leaders.json': (import 'leaders.libsonnet')(g),
    'control-plane-targets.json': (import 'targets.libsonnet')(g, (import '../lib/alert.libsonnet')($._config).asTarget),
  },
}
