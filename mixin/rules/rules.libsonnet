// For users' own queries. No alert or dashboard depends on these.
{
  local vars = (import '../lib/alert.libsonnet')($._config).vars,

  prometheusRules+:: {
    groups+: [{
      name: 'control-plane-candidates',
      rules: [{
        // The exporter cannot use these label names: its own pod's would take their place.
        record: 'component_namespace_pod:control_plane_candidate:max',
        expr: |||
          max by (%(lock)s, namespace, pod) (label_replace(label_replace(
            control_plane_candidate{%(exporter)s}
            # A replica that was scraped before the handover still names the old leader.
            unless on (%(lock)s, instance) %(acquired)s
            < on (%(lock)s) group_left () max by (%(lock)s) (%(acquired)s and on (%(lock)s, instance) control_plane_candidate{%(exporter)s}),
          "namespace", "$1", "candidate_namespace", "(.*)"), "pod", "$1", "candidate_pod", "(.*)"))
        ||| % vars { acquired: 'control_plane_leader_acquire_timestamp_seconds{%(exporter)s}' % vars },
      }],
    }],
  },
}
