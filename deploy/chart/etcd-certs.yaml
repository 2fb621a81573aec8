# The presets of relay.etcdCerts; values.yaml explains the keys. Most mount a
# directory, because a mounted file goes on showing the old key once a new one
# has been renamed over it. They can hide only what every host has.
kubeadm:
  # The API server's etcd key lies among the cluster's other keys.
  - path: /etc/kubernetes/pki
    hide:
      - ca.key
      - sa.key
      - apiserver.key
      - apiserver-kubelet-client.key
      - front-proxy-ca.key
      - front-proxy-client.key
      - etcd/
  - path: /etc/kubernetes/pki/etcd
    only: [ca.crt]
kubespray:
  # The keys are named after their hosts, and only etcd hosts have ca-key.pem.
  - path: /etc/ssl/etcd/ssl
    foreignOwner: true
kops:
  # kOps renews a key by replacing its host.
  - path: /srv/kubernetes/kube-apiserver
    only: [etcd-ca.crt, etcd-client.crt, etcd-client.key]
k3s:
  # A server with --disable-etcd has no server-client.key to hide.
  - path: /var/lib/rancher/k3s/server/tls/etcd
    hide: &rancher [server-ca.key, peer-ca.key, peer-server-client.key]
rke2:
  - path: /var/lib/rancher/rke2/server/tls/etcd
    hide: *rancher
talos:
  - path: /system/secrets/kubernetes/kube-apiserver
    foreignOwner: true
    hide:
      - service-account.key
      - apiserver.key
      - apiserver-kubelet-client.key
      - front-proxy-client.key
      - encryptionconfig.yaml
k0s:
  - path: /var/lib/k0s/pki
    foreignOwner: true
    hide:
      - ca.key
      - sa.key
      - server.key
      - k0s-api.key
      - apiserver-kubelet-client.key
      - front-proxy-ca.key
      - front-proxy-client.key
      - admin.key
      - admin.conf
      - ccm.key
      - ccm.conf
      - scheduler.key
      - scheduler.conf
      - konnectivity.key
      - konnectivity.conf
      - etcd/
  - path: /var/lib/k0s/pki/etcd
    only: [ca.crt]
