cause: hung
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
  at: "2026-12-31T02:56:07.501578874Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:56:00.078373Z"
  lock:
    acquireTime: "2026-12-31T02:56:02.846101Z"
    holderIdentity: cp2_85724fc2-6b37-4820-bd95-0e410a4b394b
    leaseDurationSeconds: 15
    leaseTransitions: 6
    renewTime: "2026-12-31T02:56:04.919522Z"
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
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:55:42Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-controller-manager
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T02:55:32Z"
      phase: Running
- at: "2026-12-31T02:56:08.808644301Z"
  lock:
    acquireTime: "2026-12-31T02:56:02.846101Z"
    holderIdentity: cp2_85724fc2-6b37-4820-bd95-0e410a4b394b
    leaseDurationSeconds: 15
    leaseTransitions: 6
    renewTime: "2026-12-31T02:56:08.029420Z"
- at: "2026-12-31T02:56:10.98245201Z"
  heartbeat: "2026-12-31T02:56:10.244056Z"
- at: "2026-12-31T02:56:14.451314658Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: hangs
- at: "2026-12-31T02:56:17.754845307Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: hangs
    kube-scheduler: hangs
- at: "2026-12-31T02:56:20.922855728Z"
  heartbeat: "2026-12-31T02:56:20.655045Z"
- at: "2026-12-31T02:56:22.275806817Z"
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
- at: "2026-12-31T02:56:28.33730587Z"
  lock:
    acquireTime: "2026-12-31T02:56:26.516568Z"
    holderIdentity: cp1_2cb5e3fd-3fd1-4c0e-b822-4cc20b15c912
    leaseDurationSeconds: 15
    leaseTransitions: 7
    renewTime: "2026-12-31T02:56:26.580966Z"
- at: "2026-12-31T02:56:32.001528526Z"
  heartbeat: "2026-12-31T02:56:31.018276Z"
- at: "2026-12-31T02:56:42.281116934Z"
  heartbeat: "2026-12-31T02:56:41.062002Z"
- at: "2026-12-31T02:56:52.34636103Z"
  heartbeat: "2026-12-31T02:56:51.330562Z"
- at: "2026-12-31T02:57:02.420865103Z"
  heartbeat: "2026-12-31T02:57:01.460183Z"
- at: "2026-12-31T02:57:12.228575436Z"
  heartbeat: "2026-12-31T02:57:11.491115Z"
- at: "2026-12-31T02:57:22.151066362Z"
  heartbeat: "2026-12-31T02:57:21.899461Z"
- at: "2026-12-31T02:57:32.809532681Z"
  heartbeat: "2026-12-31T02:57:32.170946Z"
- at: "2026-12-31T02:57:43.481730423Z"
  heartbeat: "2026-12-31T02:57:42.487586Z"
- at: "2026-12-31T02:57:47.171824147Z"
