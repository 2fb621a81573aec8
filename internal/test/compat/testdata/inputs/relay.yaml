# Every key of the relay's config in any release. The test fills in the capitals.
upstreams:
  - {component: kube-scheduler, instance: "192.0.2.1:10259", url: "http://NOBODY/metrics"}
  - component: etcd
    job: kube-etcd-events
    instance: 192.0.2.1:2379
    url: https://NOBODY
    auth: client-cert
    tls_config: {ca_file: CA_FILE, cert_file: CERT_FILE, key_file: KEY_FILE}
    member_list: {urls: ["https://NOBODY"], http_port: 2382}
  - {component: etcd, job: kube-etcd-local, instance: "HOST:2379", url: "http://HOST:2381/metrics"}
  - {component: etcd, member_list: {urls: ["http://HOST:2379"]}}
