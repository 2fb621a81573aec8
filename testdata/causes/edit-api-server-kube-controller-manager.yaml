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
  at: "2026-12-31T03:00:16.384955913Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:00:06.976225Z"
  lock:
    acquireTime: "2026-12-31T03:00:11.989206Z"
    holderIdentity: cp2_c54bd2d8-4bcb-47e0-a117-cc257ef908ea
    leaseDurationSeconds: 15
    leaseTransitions: 10
    renewTime: "2026-12-31T03:00:16.111866Z"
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
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:58:42Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://6040c037add7bdf86e1602dee40773529e878a47e194ca79e1e3dcb97886d59c
            exitCode: 1
            finishedAt: "2026-12-31T02:58:27Z"
            reason: Error
            startedAt: "2026-12-31T02:57:48Z"
        name: kube-controller-manager
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:58:28Z"
      phase: Running
- at: "2026-12-31T03:00:21.023458009Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:00:27.898892921Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: passes
    kube-scheduler: refused
- at: "2026-12-31T03:00:32.363880843Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:00:34.807840483Z"
  lock:
    acquireTime: "2026-12-31T03:00:33.977069Z"
    holderIdentity: cp1_512e5758-7017-4dd7-9dfc-c196d31d3051
    leaseDurationSeconds: 15
    leaseTransitions: 11
    renewTime: "2026-12-31T03:00:34.037245Z"
- at: "2026-12-31T03:00:48.93094065Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:00:59.012753876Z"
  checks:
    etcd: passes
    kube-apiserver: declined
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
  at: "2026-12-31T03:01:00.080436557Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
