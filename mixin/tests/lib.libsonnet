// Builds promtool tests. A sample a minute, so '0x10' lasts until minute 10.
local rules = std.flattenArrays([g.rules for g in (import '../mixin.libsonnet').prometheusAlerts.groups]);

local selector(labels) = '{%s}' % std.join(', ', ['%s="%s"' % [k, labels[k]] for k in std.objectFields(labels)]);

{
  series(name, labels, values):: { name: name, labels: labels, values: values },

  // A series of the exporter's replica `replica`.
  exporter(name, labels, values, replica='a')::
    self.series('control_plane_' + name, labels { job: 'control-plane-exporter', instance: replica }, values),
  sees(values, replica='a', source='leases'):: self.exporter('exporter_source_up', { source_name: source }, values, replica),

  // A case has a `name`, `series`, and `firing`: for some minutes, the labels of
  // each alert then. With `says`, the one alert of the last minute has that
  // description, in which %s stands for the words that name the cluster.
  //
  // Each case runs twice: with no cluster label, and in a store that holds it as
  // two clusters, which must not add up, and `healthy`, which must not hide them.
  suite(alert, healthy, cases)::
    local name = 'ControlPlane' + alert;
    local rule = [r for r in rules if r.alert == name][0];
    local input(series, cluster) = [{ series: s.name + selector(s.labels + cluster), values: s.values } for s in series];
    local test(case, clusters, others) = {
      local minutes = std.sort(std.map(std.parseInt, std.objectFields(case.firing))),
      local last = minutes[std.length(minutes) - 1],
      local firing(minute) = [rule.labels + labels + cluster for labels in case.firing[std.toString(minute)] for cluster in clusters],

      name: '%s: %s (%d clusters)' % [alert, case.name, std.length(clusters)],
      interval: '1m',
      input_series: std.flattenArrays([input(case.series, cluster) for cluster in clusters]) + others,
      promql_expr_test: [{
        expr: 'ALERTS{alertname="%s", alertstate="firing"}' % name,
        eval_time: minute + 'm',
        exp_samples: [
          { labels: 'ALERTS' + selector(labels { alertname: name, alertstate: 'firing' }), value: 1 }
          for labels in firing(minute)
        ],
      } for minute in minutes],
      [if 'says' in case then 'alert_rule_test']: [{
        alertname: name,
        eval_time: last + 'm',
        exp_alerts: [{
          exp_labels: labels,
          exp_annotations: rule.annotations {
            description: case.says % (if 'cluster' in labels then ' in cluster ' + labels.cluster else ''),
          },
        } for labels in firing(last)],
      }],
    };
    std.flattenArrays([
      [test(case, [{}], []), test(case, [{ cluster: 'one' }, { cluster: 'two' }], input(healthy, { cluster: 'healthy' }))]
      for case in cases
    ]),
}
