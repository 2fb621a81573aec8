about: Old OpenShift's scheduler elects on a ConfigMap in its own namespace, which is read once a Node shows the distribution.
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: master-0, labels: {node-role.kubernetes.io/master: "", node.openshift.io/os_id: rhcos}}}
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      namespace: openshift-kube-scheduler
      name: kube-scheduler
      annotations:
        control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"master-0","leaseDurationSeconds":137,"renewTime":"{{now}}","leaderTransitions":2}'
metrics:
  - control_plane_leader{component="kube-scheduler",holder="master-0"} 1
  - control_plane_cluster_info{distribution="openshift"} 1
