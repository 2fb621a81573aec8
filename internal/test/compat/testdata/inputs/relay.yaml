# Every key of the relay's config in the first release. The test fills in the capitals.
upstreams:
  - {component: kube-scheduler, instance: "192.0.2.1:10259", url: "http://NOBODY/metrics"}
  - component: etcd
    job: kube-etcd-events
    instance: 192.0.2.1:2379
    url: https://NOBODY
    auth: client-cert
    tls_config: {ca_file: CA_FILE, cert_file: CERT_FILE, key_file: KEY_FILE}
    member_list: {urls: ["https://NOBODY"], http_port: 2382}
