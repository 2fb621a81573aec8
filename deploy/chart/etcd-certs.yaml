# The presets of relay.etcdCerts. They mount directories, because a mounted file
# goes on showing the old key once a new one has been renamed over it.
# foreignOwner: the files are not root's, so reading them takes a capability.
kubeadm:
  directories:
    # The API server's etcd key lies among the cluster's other keys.
    - path: /etc/kubernetes/pki
      hide:
        - ca.key
        - sa.key
        - apiserver.key
        - apiserver-kubelet-client.key
        - front-proxy-ca.key
        - front-proxy-client.key
kubespray:
  foreignOwner: true
  directories:
    - path: /etc/ssl/etcd/ssl
kops:
  directories:
    - path: /srv/kubernetes/kube-apiserver
k3s:
  directories:
    - path: /var/lib/rancher/k3s/server/tls/etcd
rke2:
  directories:
    - path: /var/lib/rancher/rke2/server/tls/etcd
talos:
  foreignOwner: true
  directories:
    - path: /system/secrets/kubernetes/kube-apiserver
