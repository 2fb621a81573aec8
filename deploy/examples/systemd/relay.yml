# /etc/control-plane-exporter/relay.yml. The file names are kubespray's, for a host etcd1.
upstreams:
  - component: etcd
    # This member's own client address.
    instance: 192.0.2.21:2379
    url: https://127.0.0.1:2379/metrics
    auth: client-cert
    tls_config:
      ca_file: /etc/ssl/etcd/ssl/ca.pem
      cert_file: /etc/ssl/etcd/ssl/admin-etcd1.pem
      key_file: /etc/ssl/etcd/ssl/admin-etcd1-key.pem
