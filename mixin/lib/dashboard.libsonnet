// The little of Grafana's schema that the dashboards use.
// With `fleet`, a dashboard shows many clusters at once.
function(config, fleet=false) {
  local lib = (import 'alert.libsonnet')(config),
  local datasource = { type: 'prometheus', uid: '${datasource}' },

  // Fills the %(name)s in queries.
  vars:: {
    clusterLabel: config.clusterLabel,
    cluster: config.clusterLabel + (if fleet then '=~' else '=') + '"$cluster"',
    core: lib.vars.core,
    memory: lib.vars.memory,
    exporter: 'job=~"$job", instance=~"$instance", %s, %s' % [self.cluster, config.controlPlaneExporterSelector],
    etcd: '%s, %s' % [config.controlPlaneEtcdSelector, self.cluster],
  },

  asTarget(series):: std.rstripChars(lib.asTarget(series), '\n'),

  expiring(selector):: lib.expiring(selector),

  // One series for each handover in the range, with its time. `term` is the same in
  // every replica, but one that saw less may give a vaguer cause: the clearest wins.
  handovers(selector, by='', range='$__range')::
    local tier(causes) =
      'max by (%scomponent, term, from, to, cause) (last_over_time(control_plane_leader_handover_timestamp_seconds{%s, cause%s}[%s]))'
      % [by, selector, causes, range];
    'topk by (%scomponent, term) (1,\n  %s\n)' % [by, std.join(
      '\n  or on (%scomponent, term)\n  ' % by,
      std.map(tier, ['!~"api_outage|unknown|unobserved"', '="api_outage"', '=~"unknown|unobserved"']),
    )],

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
  dashboard(name, title, rows, variables=[], range='6h')::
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
      links: [{
        type: 'dashboards',
        title: 'Control plane',
        tags: ['control-plane-exporter'],
        icon: 'dashboard',
        tooltip: '',
        asDropdown: false,
        targetBlank: false,
        includeVars: false,
        keepTime: true,
      }],
      time: { from: 'now-' + range, to: 'now' },
      panels: std.mapWithIndex(function(i, panel) panel { id: i + 1 }, placed),
      templating: { list: [
        { type: 'datasource', name: 'datasource', label: 'Data source', query: 'prometheus', current: { text: 'default', value: 'default' } },
        // Both forms also match series without the label.
        $.variable('cluster', 'Cluster', up % '', config.clusterLabel)
        + (if fleet then { allValue: '.*' } else { multi: false, includeAll: false, allValue:: null, current:: null }),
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

  local refId(i) = std.char(std.codepoint('A') + i),
  local panel(type, title, description, queries, defaults, options) = {
    height:: 8,
    type: type,
    title: title,
    description: description,
    datasource: datasource,
    targets: std.mapWithIndex(function(i, q) q { refId: refId(i) }, queries),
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
    { mergeValues: true, showValue: 'auto', alignValue: 'left', rowHeight: 0.9, perPage: 20, legend: legend(false), tooltip: tooltip },
  ),

  // A table joins its queries' results on the labels that all of them have. Each column has a
  // `heading`, and shows the value of its `query`, or a `label`. It may have a `style`.
  table(title, description, columns, sortBy=[])::
    local queried = [c for c in columns if 'query' in c];
    local value(c) = if std.length(queried) == 1 then 'Value' else 'Value #' + refId(std.find(c, queried)[0]);
    local fields = [if 'label' in c then c.label else value(c) for c in columns];
    panel(
      'table',
      title,
      description,
      [self.instant(c.query) { format: 'table' } for c in queried],
      { unit: 'none', custom: { align: 'auto', inspect: false, minWidth: 70 } },
      { frameIndex: 0, showHeader: true, sortBy: [{ displayName: heading, desc: true } for heading in sortBy] },
    ) {
      fieldConfig+: { overrides: [{
        matcher: { id: 'byName', options: c.heading },
        properties: [{ id: key, value: style[key] } for key in std.objectFields(style)],
      } for c in columns for style in [(if 'label' in c then { unit: 'string' } else {}) + std.get(c, 'style', {})] if style != {}] },
      transformations: [{ id: 'merge', options: {} }, { id: 'organize', options: {
        excludeByName: { [name]: true for name in ['Time', 'term'] + [value(c) for c in queried if 'label' in c] },
        indexByName: { [fields[i]]: i for i in std.range(0, std.length(columns) - 1) },
        renameByName: { [fields[i]]: columns[i].heading for i in std.range(0, std.length(columns) - 1) },
      } }],
    },
  label(heading, label):: { heading: heading, label: label },
  stateColumn(heading, query, states):: { heading: heading, query: query, style: { mappings: $.states(states), 'custom.cellOptions': { type: 'color-text' } } },
  timeColumn(heading, query, unit):: { heading: heading, query: '1000 * ' + query, style: { unit: unit, 'custom.minWidth': 160 } },
}
