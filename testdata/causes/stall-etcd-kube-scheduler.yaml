cause: api_outage
observations:
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:36:57Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c1a845ac6750cdc6540fb644e786ad0fc39d5aacfe6dd458558efa8791ed969a
            exitCode: 137
            finishedAt: "2026-12-26T08:36:27Z"
            reason: Error
            startedAt: "2026-12-26T08:33:57Z"
        name: kube-apiserver
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:36:27Z"
      phase: Running
  at: "2026-12-26T08:37:04.687985559Z"
  heartbeat: "2026-12-26T08:36:55.6928Z"
  lock:
    acquireTime: "2026-12-26T08:36:49.002106Z"
    holderIdentity: cp2_66dad4c0-e8a4-4693-9561-32d95e87d2b0
    leaseDurationSeconds: 15
    leaseTransitions: 14
    renewTime: "2026-12-26T08:37:03.313220Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:36:43Z"
        lastTransitionTime: "2026-12-26T08:36:43Z"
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
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:36:49Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://872cb979f6a1f2f32730f8f6a882fc2ea189205c55090aafe297558bf2d2e90c
            exitCode: 1
            finishedAt: "2026-12-26T08:34:57Z"
            reason: Error
            startedAt: "2026-12-26T08:34:19Z"
        name: kube-scheduler
        ready: true
        restartCount: 3
        state:
          running:
            startedAt: "2026-12-26T08:36:27Z"
      phase: Running
- at: "2026-12-26T08:37:07.691768045Z"
  failed: true
- at: "2026-12-26T08:37:10.692119064Z"
  failed: true
- at: "2026-12-26T08:37:13.693725311Z"
  failed: true
- at: "2026-12-26T08:37:16.695540995Z"
  failed: true
- at: "2026-12-26T08:37:20.203359565Z"
  heartbeat: "2026-12-26T08:37:15.874887Z"
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:37:19Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c1a845ac6750cdc6540fb644e786ad0fc39d5aacfe6dd458558efa8791ed969a
            exitCode: 137
            finishedAt: "2026-12-26T08:36:27Z"
            reason: Error
            startedAt: "2026-12-26T08:33:57Z"
        name: kube-apiserver
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:36:27Z"
      phase: Running
  at: "2026-12-26T08:37:21.252927184Z"
  lock:
    acquireTime: "2026-12-26T08:37:20.163614Z"
    holderIdentity: cp3_d6d906b1-b35f-4d6d-bc39-4ca8e4df0992
    leaseDurationSeconds: 15
    leaseTransitions: 15
    renewTime: "2026-12-26T08:37:20.350237Z"
  pod:
    metadata:
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:37:20Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://872cb979f6a1f2f32730f8f6a882fc2ea189205c55090aafe297558bf2d2e90c
            exitCode: 1
            finishedAt: "2026-12-26T08:34:57Z"
            reason: Error
            startedAt: "2026-12-26T08:34:19Z"
        name: kube-scheduler
        ready: false
        restartCount: 3
        state:
          terminated:
            containerID: containerd://ca1d945fc519cb58ca4efb54e88d104dce218c74822361d915f1732267f3a7d5
            exitCode: 1
            finishedAt: "2026-12-26T08:37:19Z"
            reason: Error
            startedAt: "2026-12-26T08:36:27Z"
      phase: Running
- at: "2026-12-26T08:37:22.30254624Z"
  pod:
    metadata:
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:37:20Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://ca1d945fc519cb58ca4efb54e88d104dce218c74822361d915f1732267f3a7d5
            exitCode: 1
            finishedAt: "2026-12-26T08:37:19Z"
            reason: Error
            startedAt: "2026-12-26T08:36:27Z"
        name: kube-scheduler
        ready: false
        restartCount: 3
        state:
          waiting:
            message: back-off 2m40s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(bb13a792eb35d0d93fcc7aff63f72260)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:37:29.69722627Z"
  heartbeat: "2026-12-26T08:37:29.413724Z"
- at: "2026-12-26T08:37:40.248195027Z"
  heartbeat: "2026-12-26T08:37:39.767305Z"
- at: "2026-12-26T08:37:45.859563245Z"
