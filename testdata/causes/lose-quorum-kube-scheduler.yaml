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
  at: "2026-12-31T03:17:49.682530274Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:17:40.99173Z"
  lock:
    acquireTime: "2026-12-31T03:17:26.718086Z"
    holderIdentity: cp2_8a3b5164-90f3-4bb8-a5a9-8f97a632c08d
    leaseDurationSeconds: 15
    leaseTransitions: 25
    renewTime: "2026-12-31T03:17:49.018307Z"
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
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:17:43Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://4c54216ee86129a3961a49018086816c89900dfa0a174b1dd63fab98e73376b2
            exitCode: 1
            finishedAt: "2026-12-31T03:12:23Z"
            reason: Error
            startedAt: "2026-12-31T03:11:59Z"
        name: kube-scheduler
        ready: true
        restartCount: 8
        state:
          running:
            startedAt: "2026-12-31T03:17:26Z"
      phase: Running
- at: "2026-12-31T03:17:52.720351142Z"
  checks:
    etcd: fails
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:17:55.723823682Z"
  failed: true
- at: "2026-12-31T03:17:58.753642983Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:18:01.764544694Z"
  failed: true
- at: "2026-12-31T03:18:04.79298297Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
  failed: true
- at: "2026-12-31T03:18:07.830183926Z"
  failed: true
- at: "2026-12-31T03:18:10.854017194Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
  failed: true
- at: "2026-12-31T03:18:13.869152432Z"
  failed: true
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
  at: "2026-12-31T03:18:15.270306564Z"
  checks:
    etcd: fails
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:18:14.346643Z"
  lock:
    acquireTime: "2026-12-31T03:17:26.718086Z"
    holderIdentity: cp2_8a3b5164-90f3-4bb8-a5a9-8f97a632c08d
    leaseDurationSeconds: 15
    leaseTransitions: 25
    renewTime: "2026-12-31T03:17:51.041678Z"
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:18:07Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://267f69f997e548d312d5aed91abf3ed94526f45bded2ef6d8cecd867462bacb3
            exitCode: 1
            finishedAt: "2026-12-31T03:18:06Z"
            reason: Error
            startedAt: "2026-12-31T03:17:26Z"
        name: kube-scheduler
        ready: false
        restartCount: 8
        state:
          waiting:
            message: back-off 5m0s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(c168ab4ea10f9ed5ce16c8b402297d48)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:18:17.486166089Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:18:25.543141871Z"
  heartbeat: "2026-12-31T03:18:24.494411Z"
- at: "2026-12-31T03:18:33.126897001Z"
  lock:
    acquireTime: "2026-12-31T03:18:32.609058Z"
    holderIdentity: cp3_61ce1a0f-0b23-4d3c-9963-84d57b64151d
    leaseDurationSeconds: 15
    leaseTransitions: 26
    renewTime: "2026-12-31T03:18:32.648604Z"
- at: "2026-12-31T03:18:35.510428227Z"
  heartbeat: "2026-12-31T03:18:34.953109Z"
- at: "2026-12-31T03:18:46.162656175Z"
  heartbeat: "2026-12-31T03:18:45.329031Z"
- at: "2026-12-31T03:18:55.687476041Z"
  heartbeat: "2026-12-31T03:18:55.52829Z"
- at: "2026-12-31T03:19:06.360723367Z"
  heartbeat: "2026-12-31T03:19:05.858767Z"
- at: "2026-12-31T03:19:16.984657364Z"
  heartbeat: "2026-12-31T03:19:16.270218Z"
- at: "2026-12-31T03:19:27.10959322Z"
  heartbeat: "2026-12-31T03:19:26.615873Z"
- at: "2026-12-31T03:19:37.961886017Z"
  heartbeat: "2026-12-31T03:19:36.705569Z"
- at: "2026-12-31T03:19:47.309868421Z"
  heartbeat: "2026-12-31T03:19:46.783701Z"
- at: "2026-12-31T03:19:53.35491325Z"
