// What the alerts share. `vars` fills the %(name)s in their text.
function(config) {
  local lib = self,

  vars:: config.controlPlane {
    cluster: config.clusterLabel,
    exporter: config.controlPlaneExporterSelector,
    relay: config.controlPlaneRelaySelector,
    etcd: config.controlPlaneEtcdSelector,
    electors: config.controlPlaneElectorSelector,
    core: 'kube-scheduler|kube-controller-manager',
    planned: 'released|stopped',
    // The labels that identify a lock.
    lock: self.cluster + ', component',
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

  // The targets that the exporter listed lately, for the time in which it is away.
  // Of one that was listed both with its Node and without, the first is kept.
  remembered(matcher)::
    local listed(more) = 'last_over_time(control_plane_target_info{%s, %s%s}[%s])' % [lib.vars.exporter, matcher, more, lib.vars.memory];
    lib.asTarget('%s\n  or on (%s, target_job, target_instance) %s' % [listed(', target_node!=""'), lib.vars.cluster, listed('')]),

  // The seconds left to each certificate that is near its end.
  expiring(selector)::
    ('control_plane_target_cert_expiry_timestamp_seconds{%(selector)s} - time() < %(targetCertificateExpirySeconds)d'
     + ' < %(targetCertificateExpiryFraction)g * control_plane_target_cert_lifetime_seconds{%(selector)s}') % lib.vars { selector: selector },

  // Gives the results of `query` their lock's namespace, by which they can be routed
  // to its team. The `or` is a left join, so `all` must have a series for each result.
  // A lock that does not exist has no info series: `named` selects those whose
  // component, namespace/name, may stand in for it.
  withNamespace(query, all, named):: |||
    (
      topk by (%(lock)s) (1, max by (%(lock)s, namespace) (label_replace(
        control_plane_leader_info{%(exporter)s, component!~"%(core)s"}
        or on (%(lock)s) last_over_time(control_plane_leader_info{%(exporter)s, component!~"%(core)s|.+/.+"}[%(memory)s]),
      "namespace", "$1", "lock_namespace", "(.*)")))
      or on (%(lock)s) label_replace(max by (%(lock)s) (%(named)s), "namespace", "$1", "component", "(.+)/.+")
      or on (%(lock)s) max by (%(lock)s) (%(all)s)
    ) and on (%(lock)s) (
      %(query)s
    )
  ||| % lib.vars { query: lib.indent(query), all: all, named: named },

  // A template's pipeline that runs a query, in which %[1]q stands for the alert's
  // cluster and %[2]q for its component. Names that change belong here: as labels
  // they would make a new alert each time.
  lookUp(query, sortLabel)::
    'printf `%s` $labels.%s $labels.component | query | sortByLabel "%s"' % [query, lib.vars.cluster, sortLabel],
  forEach(query, sortLabel, text):: '{{ range %s }}%s{{ end }}' % [lib.lookUp(query, sortLabel), text],

  alert:: {
    local alert = self,
    name:: error 'an alert needs a name',
    severity:: 'warning',
    vars:: lib.vars,

    // While the only replica restarts, its series are absent. To keep a firing
    // alert from resolving then, name the `series` that it reads, or a list of them, and
    // its own `labels`. (keep_firing_for needs Prometheus 2.42, and delays every resolution.)
    // Its value is 0 meanwhile.
    hold:: null,
    local held = |||
      (
        %(query)s
      ) or (
        # Keep firing while the exporter restarts.
        0 * max by (%(labels)s) (ALERTS{alertname="%(alert)s", alertstate="firing"%(severity)s})
        and on (%(keys)s) (%(vanished)s)%(unless)s
      )
    ||| % {
      local hold = { keys: [], labels: [], endsWhenBlind: false, sharesName: false } + alert.hold,
      query: lib.indent(alert.query % alert.vars),
      alert: alert.alert,
      severity: if hold.sharesName then ', severity="%s"' % alert.severity else '',
      labels: std.join(', ', [lib.vars.cluster] + hold.labels),
      keys: std.join(', ', [lib.vars.cluster] + hold.keys),
      vanished: std.join(' or ', [
        'last_over_time(%s[%s]) unless on (%s) %s' % [series % alert.vars, lib.vars.restartGap, self.keys, series % alert.vars]
        for series in if std.isArray(hold.series) then hold.series else [hold.series]
      ]),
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
