cause: stopped
observations:
- apiServer:
    metadata:
      uid: f006f4ed-ca9c-4a32-a7dd-64a2dbda7011
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:51:37Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-apiserver
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T02:51:18Z"
      phase: Running
  at: "2026-12-31T02:55:19.544855424Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:55:19.164648Z"
  lock:
    acquireTime: "2026-12-31T02:55:13.590086Z"
    holderIdentity: cp2_977f12a6-9e2e-42d3-bc47-7bea0ee30cd8
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-31T02:55:17.723712Z"
  member:
    metadata:
      uid: 28c98076-70be-47f0-945e-f1f8aa732a2a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:54:58Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://cb6507c60dbc2527edabe18770923e1aec0774947ede6ba399c5db17bb6a0e76
            exitCode: 137
            finishedAt: "2026-12-31T02:54:41Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: etcd
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T02:54:42Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T02:51:55Z"
        lastTransitionTime: "2026-12-31T02:51:25Z"
        message: kubelet is posting ready status
        reason: KubeletReady
        status: "True"
        type: Ready
      daemonEndpoints:
        kubeletEndpoint:
          Port: 0
      nodeInfo:
        architecture: ""
        bootID: ""
        containerRuntimeVersion: ""
        kernelVersion: ""
        kubeProxyVersion: ""
        kubeletVersion: ""
        machineID: ""
        operatingSystem: ""
        osImage: ""
        systemUUID: ""
  pod:
    metadata:
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:53:27Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c94a1b98df97ce2d47a9d1177f987180eb0c4f52d10c21e27c636c9dc20718dd
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
        name: kube-controller-manager
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:53:17Z"
      phase: Running
- at: "2026-12-31T02:55:20.844285723Z"
  lock:
    acquireTime: "2026-12-31T02:55:13.590086Z"
    holderIdentity: cp2_977f12a6-9e2e-42d3-bc47-7bea0ee30cd8
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-31T02:55:19.745455Z"
- at: "2026-12-31T02:55:24.284219211Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T02:55:30.132245713Z"
  heartbeat: "2026-12-31T02:55:29.231652Z"
- at: "2026-12-31T02:55:32.689313916Z"
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      phase: Pending
- at: "2026-12-31T02:55:34.471375807Z"
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:55:32Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-controller-manager
        ready: false
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T02:55:32Z"
      phase: Running
- at: "2026-12-31T02:55:35.558515123Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T02:55:38.652389621Z"
  lock:
    acquireTime: "2026-12-31T02:55:38.011526Z"
    holderIdentity: cp3_831330a4-9714-42b6-95fb-8cfab99499d6
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-31T02:55:38.049821Z"
