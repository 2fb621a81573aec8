cause: api_outage
observations:
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:12:24Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b5f6592ab9f55043037bf010ec736a175fdb1fbade49d46fcd5468abedaff8df
            exitCode: 137
            finishedAt: "2026-12-31T03:09:13Z"
            reason: Error
            startedAt: "2026-12-31T03:05:36Z"
        name: kube-apiserver
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:17:50.185653786Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:17:40.99173Z"
  lock:
    acquireTime: "2026-12-31T03:17:45.965249Z"
    holderIdentity: cp2_52c1c894-2a28-47d7-b2d6-079ad071ca93
    leaseDurationSeconds: 15
    leaseTransitions: 22
    renewTime: "2026-12-31T03:17:48.028879Z"
  member:
    metadata:
      uid: 3e046da4-0b9e-414d-b0d8-2b6bb6e817a4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:41Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://e10bb7b348ab8c30182d724c52dcb2bc75690bc3dc2884980ed85590a390f5f0
            exitCode: 0
            finishedAt: "2026-12-31T03:09:09Z"
            reason: Completed
            startedAt: "2026-12-31T03:03:02Z"
        name: etcd
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:16:11Z"
        lastTransitionTime: "2026-12-31T03:06:03Z"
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
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:17:42Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b9abd6c9efc55c423965e3189ff9a44da15f022c5c70799f8659e1520d6b8fc9
            exitCode: 1
            finishedAt: "2026-12-31T03:12:18Z"
            reason: Error
            startedAt: "2026-12-31T03:11:44Z"
        name: kube-controller-manager
        ready: true
        restartCount: 8
        state:
          running:
            startedAt: "2026-12-31T03:17:28Z"
      phase: Running
- at: "2026-12-31T03:17:53.193067568Z"
  failed: true
- at: "2026-12-31T03:17:56.199247098Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:17:59.245570357Z"
  failed: true
- at: "2026-12-31T03:18:02.303072053Z"
  failed: true
- at: "2026-12-31T03:18:05.318593467Z"
  checks:
    etcd: fails
    kube-apiserver: hangs
    kube-controller-manager: passes
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:18:08.341495366Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:18:11.362246755Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
  failed: true
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:17:57Z"
        message: 'containers with unready status: [kube-apiserver]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b5f6592ab9f55043037bf010ec736a175fdb1fbade49d46fcd5468abedaff8df
            exitCode: 137
            finishedAt: "2026-12-31T03:09:13Z"
            reason: Error
            startedAt: "2026-12-31T03:05:36Z"
        name: kube-apiserver
        ready: false
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:18:15.037343332Z"
  checks:
    etcd: fails
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:18:14.346643Z"
  lock:
    acquireTime: "2026-12-31T03:17:45.965249Z"
    holderIdentity: cp2_52c1c894-2a28-47d7-b2d6-079ad071ca93
    leaseDurationSeconds: 15
    leaseTransitions: 22
    renewTime: "2026-12-31T03:17:52.095212Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:18:14Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b5f6592ab9f55043037bf010ec736a175fdb1fbade49d46fcd5468abedaff8df
            exitCode: 137
            finishedAt: "2026-12-31T03:09:13Z"
            reason: Error
            startedAt: "2026-12-31T03:05:36Z"
        name: kube-apiserver
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:18:16.116292891Z"
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:18:03Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://576ef2f5d4d2ef9c9fd0077b82e0b1bac94d81adae1f11dc8909aa96e09f31bb
            exitCode: 1
            finishedAt: "2026-12-31T03:18:02Z"
            reason: Error
            startedAt: "2026-12-31T03:17:28Z"
        name: kube-controller-manager
        ready: false
        restartCount: 8
        state:
          waiting:
            message: back-off 5m0s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(0eff52a2b23b50e52c828948e20d84d4)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:18:18.33891258Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:18:25.305943603Z"
  heartbeat: "2026-12-31T03:18:24.494411Z"
- at: "2026-12-31T03:18:31.179516827Z"
  lock:
    acquireTime: "2026-12-31T03:18:29.637646Z"
    holderIdentity: cp1_4dfef5fb-7ebe-405c-897a-bcc767037512
    leaseDurationSeconds: 15
    leaseTransitions: 23
    renewTime: "2026-12-31T03:18:29.670468Z"
- at: "2026-12-31T03:18:35.296955647Z"
  heartbeat: "2026-12-31T03:18:34.953109Z"
- at: "2026-12-31T03:18:46.092696397Z"
  heartbeat: "2026-12-31T03:18:45.329031Z"
- at: "2026-12-31T03:18:55.628974041Z"
  heartbeat: "2026-12-31T03:18:55.52829Z"
- at: "2026-12-31T03:19:06.295508259Z"
  heartbeat: "2026-12-31T03:19:05.858767Z"
- at: "2026-12-31T03:19:16.782703701Z"
  heartbeat: "2026-12-31T03:19:16.270218Z"
- at: "2026-12-31T03:19:26.827664329Z"
  heartbeat: "2026-12-31T03:19:26.615873Z"
- at: "2026-12-31T03:19:37.970822643Z"
  heartbeat: "2026-12-31T03:19:36.705569Z"
- at: "2026-12-31T03:19:47.198113914Z"
  heartbeat: "2026-12-31T03:19:46.783701Z"
- at: "2026-12-31T03:19:53.137225564Z"
