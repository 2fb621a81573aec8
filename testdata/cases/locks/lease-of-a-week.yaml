about: A Lease that lasts a week is live two days after its renewal, though most locks of that age are abandoned.
objects:
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: batch, name: weekly}
    spec: {holderIdentity: planner, leaseDurationSeconds: 604800, acquireTime: "{{now-172800}}", renewTime: "{{now-172800}}"}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: batch, name: lapsed}
    spec: {holderIdentity: planner, leaseDurationSeconds: 604800, acquireTime: "{{now-691200}}", renewTime: "{{now-691200}}"}
metrics:
  - control_plane_has_leader{component="batch/weekly"} 1
  - control_plane_has_leader{component="batch/lapsed"} 0
