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
        lastTransitionTime: "2026-12-31T02:58:59Z"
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
            startedAt: "2026-12-31T02:58:49Z"
      phase: Running
  at: "2026-12-31T03:00:15.885105296Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:00:06.976225Z"
  lock:
    acquireTime: "2026-12-31T03:00:01.497953Z"
    holderIdentity: cp2_85121d4d-dbc3-4ceb-bd50-d4323c2d553d
    leaseDurationSeconds: 15
    leaseTransitions: 11
    renewTime: "2026-12-31T03:00:13.621624Z"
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
      - lastHeartbeatTime: "2026-12-31T02:56:21Z"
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
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:59:20Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://1e519a478308b029a4fe8c4a715f7637bf99c542c6c6415a60499e2410db3b8a
            exitCode: 1
            finishedAt: "2026-12-31T02:58:27Z"
            reason: Error
            startedAt: "2026-12-31T02:57:48Z"
        name: kube-scheduler
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:58:28Z"
      phase: Running
- at: "2026-12-31T03:00:17.238725144Z"
  lock:
    acquireTime: "2026-12-31T03:00:01.497953Z"
    holderIdentity: cp2_85121d4d-dbc3-4ceb-bd50-d4323c2d553d
    leaseDurationSeconds: 15
    leaseTransitions: 11
    renewTime: "2026-12-31T03:00:15.699240Z"
- at: "2026-12-31T03:00:19.506156429Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:00:31.716507087Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:00:32.825893827Z"
  lock:
    acquireTime: "2026-12-31T03:00:32.263709Z"
    holderIdentity: cp3_f2f9f5d0-c2eb-4659-81e2-9857f3e33df2
    leaseDurationSeconds: 15
    leaseTransitions: 12
    renewTime: "2026-12-31T03:00:32.298515Z"
- at: "2026-12-31T03:00:47.882843465Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:00:58.962311593Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:00:58.215316Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      phase: Pending
  at: "2026-12-31T03:01:00.318843873Z"
- at: "2026-12-31T03:01:00.512662491Z"
