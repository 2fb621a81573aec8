about: A new pod has the dead owner's name but not its UID, so it does not lead. A ConfigMap with data is no lock, whoever owns it.
config: {elections: {legacy_namespaces: [operators]}}
objects:
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: operators, name: cache-0}
    spec: {containers: [{name: main, image: example.invalid/app}]}
    status: {phase: Running}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: operators, name: cache-lock, ownerReferences: [{apiVersion: v1, kind: Pod, name: cache-0, uid: 7d0c6a52-1f0b-4c57-9a41-0b6f3e2d8c11}]}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: operators, name: settings, ownerReferences: [{apiVersion: v1, kind: Pod, name: cache-0, uid: "{{uid operators/cache-0}}"}]}
    data: {a: b}
metrics:
  - control_plane_leader{component="operators/cache-lock",holder="cache-0"} 0
absent:
  - control_plane_leader_info{component="operators/settings"}
