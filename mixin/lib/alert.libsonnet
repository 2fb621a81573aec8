// What the alerts share. `vars` fills the %(name)s in their text.
function(config) {
  local lib = self,

  vars:: config.controlPlane {
    cluster: config.clusterLabel,
    exporter: config.controlPlaneExporterSelector,
    relay: config.controlPlaneRelaySelector,
    etcd: config.controlPlaneEtcdSelector,
    electors: config.controlPlaneElectorSelector,
    inCluster: '{{ with $labels.%s }} in cluster {{ . }}{{ end }}' % self.cluster,
    blind: 'max by (%(cluster)s) (control_plane_exporter_source_up{%(exporter)s, source_name="leases"}) == 0' % self,
  },

  indent(text):: std.strReplace(std.rstripChars(text, '\n'), '\n', '\n  '),

  // Gives an info series' target the labels that its `up` series has. Replicas
  // are merged first, or their series would collide.
  asTarget(series):: |||
    label_replace(label_replace(
      max without (job, instance) (%s),
    "job", "$1", "target_job", "(.*)"), "instance", "$1", "target_instance", "(.*)")
  ||| % series,

  // Template text that repeats `text` for each result of a query, in which one %q
  // stands for the alert's cluster and a second for its component. Names that
  // change belong here: as labels they would make a new alert each time.
  forEach(query, sortLabel, text)::
    '{{ range printf `%s` $labels.%s $labels.component | query | sortByLabel "%s" }}%s{{ end }}'
    % [query, lib.vars.cluster, sortLabel, text],

  alert:: {
    local alert = self,
    name:: error 'an alert needs a name',
    severity:: 'warning',
    vars:: lib.vars,

    // While the only replica restarts, its series are absent. To keep a firing
    // alert from resolving then, name the `series` that it reads and its own
    // `labels`. (keep_firing_for needs Prometheus 2.42, and delays every resolution.)
    hold:: null,
    local held = |||
      (
        %(query)s
      ) or (
        # Keep firing while the exporter restarts.
        max by (%(labels)s) (ALERTS{alertname="%(alert)s", alertstate="firing", severity="%(severity)s"})
        and on (%(keys)s) (last_over_time(%(series)s[%(gap)s]) unless on (%(keys)s) %(series)s)%(unless)s
      )
    ||| % {
      local hold = { keys: [], labels: [], endsWhenBlind: false } + alert.hold,
      query: lib.indent(alert.query % alert.vars),
      alert: alert.alert,
      severity: alert.severity,
      labels: std.join(', ', [lib.vars.cluster] + hold.labels),
      keys: std.join(', ', [lib.vars.cluster] + hold.keys),
      series: hold.series % alert.vars,
      gap: lib.vars.restartGap,
      unless: if hold.endsWhenBlind then '\n  unless on (%(cluster)s) %(blind)s' % lib.vars else '',
    },

    alert: 'ControlPlane' + self.name,
    expr: if self.hold == null then self.query % self.vars else held,
    labels: { severity: alert.severity },
    annotations: {
      summary: alert.summary,
      description: alert.description % alert.vars,
      runbook_url: lib.vars.runbookURLPattern % std.asciiLower(alert.alert),
    },
  },
}
