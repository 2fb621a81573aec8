# /etc/control-plane-exporter/web.yml. Add cert_file and key_file to replace the self-signed certificate.
tls_server_config:
  # The CA of Prometheus' client certificate. Never use etcd's: a certificate
  # from that one would let Prometheus read and write the whole cluster.
  client_ca_file: /etc/control-plane-exporter/scrapers-ca.crt
  # The exporter reads /sd with no certificate; metrics always need one.
  client_auth_type: VerifyClientCertIfGiven
