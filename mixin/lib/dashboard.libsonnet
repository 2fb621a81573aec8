// The little of Grafana's schema that the dashboards use.
function(config) {
  local datasource = { type: 'prometheus', uid: '${datasource}' },

  // Fills the %(name)s in queries.
  vars:: {
    cluster: '%s="$cluster"' % config.clusterLabel,
    exporter: 'job=~"$job", instance=~"$instance", %s, %s' % [self.cluster, config.controlPlaneExporterSelector],
    etcd: '%s, %s' % [config.controlPlaneEtcdSelector, self.cluster],
  },

  variable(name, label, series, from=name):: {
    type: 'query',
    name: name,
    label: label,
    datasource: datasource,
    query: 'label_values(%s, %s)' % [series, from],
    refresh: 2,
    sort: 1,
    multi: true,
    includeAll: true,
    allValue: '.+',
    current: { text: 'All', value: '$__all' },
  },

  // Rows are lists of panels, which share the row's width.
  dashboard(name, title, rows, variables=[])::
    local up = 'up{%s%%s}' % config.controlPlaneExporterSelector;
    local top(row) = std.sum([r[0].height for r in rows[:row]]);
    local placed = [
      local width = 24 / std.length(rows[row]);
      rows[row][column] { gridPos: { x: column * width, y: top(row), w: width, h: rows[row][0].height } }
      for row in std.range(0, std.length(rows) - 1)
      for column in std.range(0, std.length(rows[row]) - 1)
    ];
    {
      uid: 'control-plane-' + name,
      title: 'Control plane / ' + title,
      tags: ['control-plane-exporter'],
      editable: false,
      schemaVersion: 39,
      graphTooltip: 1,
      refresh: '30s',
      annotations: { list: [] },
      time: { from: 'now-6h', to: 'now' },
      panels: std.mapWithIndex(function(i, panel) panel { id: i + 1 }, placed),
      templating: { list: [
        { type: 'datasource', name: 'datasource', label: 'Data source', query: 'prometheus' },
        // One cluster at a time. Without the label it is empty, and matches all.
        $.variable('cluster', 'Cluster', up % '', config.clusterLabel) { multi: false, includeAll: false, allValue:: null, current:: null },
        $.variable('job', 'Job', up % (', ' + $.vars.cluster)),
        $.variable('instance', 'Instance', up % (', %s, job=~"$job"' % $.vars.cluster)),
      ] + variables },
    },

  query(expr, legend=''):: { datasource: datasource, expr: expr, legendFormat: legend, range: true, instant: false },
  instant(expr, legend=''):: self.query(expr, legend) { range: false, instant: true },

  // Each state is [value, text, color].
  states(states):: [{
    type: 'value',
    options: { [std.toString(s[0])]: { text: s[1], color: s[2] } for s in states },
  }],

  local panel(type, title, description, queries, defaults, options) = {
    height:: 8,
    type: type,
    title: title,
    description: description,
    datasource: datasource,
    targets: std.mapWithIndex(function(i, q) q { refId: std.char(std.codepoint('A') + i) }, queries),
    fieldConfig: { defaults: defaults, overrides: [] },
    options: options,
  },
  local legend(show) = { showLegend: show, displayMode: 'list', placement: 'bottom', calcs: [] },
  local tooltip = { mode: 'single', sort: 'none' },

  stat(title, description, expr, color):: panel(
    'stat',
    title,
    description,
    [self.instant(expr)],
    { unit: 'none', thresholds: { mode: 'absolute', steps: [{ value: null, color: 'text' }, { value: 1, color: color }] } },
    {
      reduceOptions: { calcs: ['lastNotNull'] },
      colorMode: 'value',
      graphMode: 'none',
      justifyMode: 'auto',
      textMode: 'auto',
      orientation: 'auto',
      wideLayout: true,
      showPercentChange: false,
      percentChangeColorMode: 'standard',
    },
  ) { height:: 4 },

  timeseries(title, description, queries, unit):: panel(
    'timeseries', title, description, queries, { unit: unit }, { legend: legend(true), tooltip: tooltip }
  ),

  timeline(title, description, queries, states):: panel(
    'state-timeline',
    title,
    description,
    queries,
    // Under the thresholds mode Grafana would merge the states and ignore the mappings.
    { mappings: $.states(states), color: { mode: 'fixed', fixedColor: 'text' }, custom: { lineWidth: 0, fillOpacity: 70 } },
    { mergeValues: true, showValue: 'auto', alignValue: 'left', rowHeight: 0.9, legend: legend(false), tooltip: tooltip },
  ),

  // Each column is [label, heading]; the query's value is the label `Value`.
  table(title, description, expr, columns, value):: panel(
    'table', title, description, [self.instant(expr) { format: 'table' }], { unit: 'string' }, { frameIndex: 0, showHeader: true }
  ) {
    fieldConfig+: { overrides: [{
      matcher: { id: 'byType', options: 'number' },
      properties: [{ id: key, value: value[key] } for key in std.objectFields(value)],
    }] },
    transformations: [{ id: 'organize', options: {
      excludeByName: { Time: true },
      indexByName: { [columns[i][0]]: i for i in std.range(0, std.length(columns) - 1) },
      renameByName: { [c[0]]: c[1] for c in columns },
    } }],
  },

  stateColumn(states):: { unit: 'none', mappings: $.states(states), 'custom.cellOptions': { type: 'color-text' } },
}
