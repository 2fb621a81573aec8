// Builds promtool tests. A sample a minute, so '0x10' lasts until minute 10.
local rules = std.flattenArrays([g.rules for g in std.parseYaml(importstr '../generated/alerts.yaml').groups]);

local selector(labels) = '{' + std.join(', ', [k + '="' + labels[k] + '"' for k in std.objectFields(labels)]) + '}';
local input(series, cluster={}) = [{ series: s.name + selector(s.labels + cluster), values: s.values } for s in series];
local samples(name, all) = [{ labels: name + selector(labels), value: 1 } for labels in all];

{
  series(name, labels, values):: { name: name, labels: labels, values: values },

  // A series of the exporter's replica `replica`.
  exporter(name, labels, values, replica='a')::
    self.series('control_plane_' + name, labels { job: 'control-plane-exporter', instance: replica }, values),
  sees(values, replica='a', source='leases'):: self.exporter('exporter_source_up', { source_name: source }, values, replica),

  // A promtool test file, and the rule file that it runs. It has only the rules
  // called `names`, or all of them, since promtool evaluates every rule in every test.
  files(name, tests, names=null):: {
    [name + '.rules.json']: { groups: [{ name: name, rules: [r for r in rules if names == null || std.member(names, std.get(r, 'alert', std.get(r, 'record')))] }] },
    [name + '.test.json']: { rule_files: [name + '.rules.json'], evaluation_interval: '1m', tests: tests },
  },

  // A test that `expr` gives, at some minutes, a 1 with each of these sets of labels.
  query(name, series, expr, want):: {
    name: name,
    interval: '1m',
    input_series: input(series),
    promql_expr_test: [{ expr: expr, eval_time: minute + 'm', exp_samples: samples('', want[minute]) } for minute in std.objectFields(want)],
  },

  // A case has a `name`, `series`, and `firing`: for some minutes, the labels of
  // each alert then. With `says`, the one alert of the last minute has that
  // description, in which %s stands for the words that name the cluster.
  //
  // Each case runs twice: with no cluster label, and in a store that holds it as
  // two clusters, which must not add up, and `healthy`, which must not hide them.
  suite(alert, healthy, cases)::
    local name = 'ControlPlane' + alert;
    local rule = [r for r in rules if std.get(r, 'alert') == name][0];
    local isFiring = { alertname: name, alertstate: 'firing' };
    local test(case, clusters, beside) = {
      local minutes = std.sort(std.map(std.parseInt, std.objectFields(case.firing))),
      local last = minutes[std.length(minutes) - 1],
      local firing(minute) = [rule.labels + labels + cluster for labels in case.firing[std.toString(minute)] for cluster in clusters],

      name: case.name + ' (clusters: ' + std.length(clusters) + ')',
      interval: '1m',
      input_series: std.flattenArrays([input(case.series, cluster) for cluster in clusters]) + beside,
      promql_expr_test: [{
        expr: 'ALERTS' + selector(isFiring),
        eval_time: minute + 'm',
        exp_samples: samples('ALERTS', [labels + isFiring for labels in firing(minute)]),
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
    self.files(alert, std.flattenArrays([
      [test(case, [{}], []), test(case, [{ cluster: 'one' }, { cluster: 'two' }], input(healthy, { cluster: 'healthy' }))]
      for case in cases
    ]), [name]),
}
