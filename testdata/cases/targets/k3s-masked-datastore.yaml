about: k3s masks its datastore's address, which here is SQLite. It then holds no election, so the lack of Leases is no lost leader.
objects:
  - apiVersion: v1
    kind: Node
    metadata:
      name: srv1
      labels: {node-role.kubernetes.io/control-plane: "true"}
      annotations: {k3s.io/node-args: '["server","--datastore-endpoint","********"]'}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}], nodeInfo: {kubeletVersion: v1.33.4+k3s1}}
  # A missing core lock reads 0 only after 15 s. This one runs out later than that.
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: default, name: timer}
    spec: {holderIdentity: a, leaseDurationSeconds: 20, acquireTime: "{{now}}", renewTime: "{{now}}"}
wait_for:
  - control_plane_has_leader{component="default/timer"} 0
targets:
  - {job: kube-scheduler, instance: "192.0.2.11:10259", route: none, problem: loopback}
  - {job: kube-controller-manager, instance: "192.0.2.11:10257", route: none, problem: loopback}
absent:
  - control_plane_has_leader{component="kube-scheduler"}
  - control_plane_has_leader{component="kube-controller-manager"}
  - control_plane_unelected_info
