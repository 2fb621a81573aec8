// Renders the mixin as files: jsonnet --string --create-output-dirs --multi DIR generate.jsonnet
// To change settings, pass --tla-code config='{ clusterLabel: "site" }'.
function(config={})
  local mixin = (import 'mixin.libsonnet') { _config+:: config };
  {
    'alerts.yaml': std.manifestYamlDoc({ groups: mixin.prometheusAlerts.groups + mixin.prometheusRules.groups }, quote_keys=false),
    'dashboards/.lint': std.rstripChars(importstr 'dashboards/.lint', '\n'),
  } + {
    ['dashboards/' + name]: std.manifestJsonEx(mixin.grafanaDashboards[name], '  ')
    for name in std.objectFields(mixin.grafanaDashboards)
  }
