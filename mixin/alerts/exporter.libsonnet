function(lib) [
  lib.alert {
    name:: 'APIUnreachable',
    severity:: 'critical',
    'for': lib.vars.apiUnreachableFor,
    query:: '%(blind)s',
    hold:: { series: 'control_plane_exporter_source_up{%(exporter)s, source_name="leases"}' },
    summary:: 'The Kubernetes API does not answer.',
    description:: 'No replica of control-plane-exporter%(inCluster)s has been able to read Leases from the API server for %(apiUnreachableFor)s. Who leads is unknown.',
  },

  // absent() alone would miss one cluster that vanishes among many.
  lib.alert {
    name:: 'ExporterDown',
    'for': lib.vars.exporterDownFor,
    query:: |||
      count by (%(cluster)s) (last_over_time(up{%(exporter)s}[%(memory)s]) or absent_over_time(up{%(exporter)s}[%(memory)s]))
      unless on (%(cluster)s) up{%(exporter)s} == 1
    |||,
    summary:: 'No replica of control-plane-exporter is up.',
    description:: 'No replica of control-plane-exporter%(inCluster)s is up. Its alerts cannot fire, and the target list is frozen.',
  },

  lib.alert {
    name:: 'ExporterDegraded',
    'for': lib.vars.exporterDegradedFor,
    query:: |||
      max by (%(cluster)s, source_name) (control_plane_exporter_source_up{%(exporter)s}) == 0
      unless on (%(cluster)s) %(blind)s
      or
      max by (%(cluster)s, reason) (control_plane_exporter_locks_ignored{%(exporter)s}) > 0
      or
      min by (%(cluster)s) (control_plane_exporter_config_last_reload_successful{%(exporter)s}) == 0
    |||,
    hold:: { series: 'control_plane_exporter_source_up{%(exporter)s}', labels: ['source_name', 'reason'] },
    summary:: 'control-plane-exporter sees only part of the control plane.',
    description:: 'control-plane-exporter%(inCluster)s '
                  + '{{ if $labels.source_name }}cannot read its source {{ $labels.source_name }}'
                  + '{{ else if $labels.reason }}ignores some locks (reason: {{ $labels.reason }})'
                  + '{{ else }}could not reload its config file, and keeps the old one{{ end }}.',
  },
]
