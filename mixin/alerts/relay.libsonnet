function(lib) [
  // A refused connection is the component's fault, and TargetDown reports it.
  lib.alert {
    name:: 'RelayFailing',
    'for': lib.vars.relayFailingFor,
    query:: |||
      sum by (%(cluster)s, instance, upstream, reason) (
        rate(control_plane_relay_upstream_errors_total{%(relay)s, reason=~"untrusted_ca|wrong_name|expired_certificate|certificate_rejected|no_credential"}[5m])
      ) > 0
    |||,
    summary:: 'A relay cannot set up TLS with its upstream.',
    description:: 'The relay at {{ $labels.instance }}%(inCluster)s cannot set up TLS with {{ $labels.upstream }}: {{ $labels.reason }}.',
  },

  lib.alert {
    name:: 'RelayCertificateExpiring',
    'for': lib.vars.relayCertificateExpiringFor,
    query:: |||
      min by (%(cluster)s, instance, upstream) (control_plane_relay_client_cert_expiry_timestamp_seconds{%(relay)s})
      - time() < %(certificateExpirySeconds)d
    |||,
    summary:: 'The etcd client certificate that a relay uses is about to expire.',
    description:: 'The certificate that the relay at {{ $labels.instance }}%(inCluster)s shows to {{ $labels.upstream }} {{ if gt $value 0.0 }}expires in {{ $value | humanizeDuration }}{{ else }}has expired{{ end }}.',
  },
]
