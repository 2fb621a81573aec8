cause: stopped
observations:
- apiServer:
    metadata:
      uid: 33f252b1-60c6-4f56-9a5a-9f72b3dc5eab
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:24:05Z"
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
            startedAt: "2026-12-26T08:23:31Z"
      phase: Running
  at: "2026-12-26T08:31:36.467088561Z"
  heartbeat: "2026-12-26T08:31:31.524008Z"
  lock:
    acquireTime: "2026-12-26T08:31:35.394885Z"
    holderIdentity: cp2_79e08199-91e6-4a00-8306-9014503ced50
    leaseDurationSeconds: 15
    leaseTransitions: 6
    renewTime: "2026-12-26T08:31:35.442619Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:31:00Z"
        lastTransitionTime: "2026-12-26T08:23:51Z"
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
      uid: 7607e418-2a28-4556-99ee-cd8bc840bb1e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:31:17Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://594f89a3ad06536d9460d258aa78b2fad20e0db2c7325013309f9130fcafc711
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
        name: kube-controller-manager
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:30:59Z"
      phase: Running
- at: "2026-12-26T08:31:40.491868064Z"
  pod:
    metadata:
      deletionGracePeriodSeconds: 0
      deletionTimestamp: "2026-12-26T08:31:40Z"
      uid: 7607e418-2a28-4556-99ee-cd8bc840bb1e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:31:17Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://594f89a3ad06536d9460d258aa78b2fad20e0db2c7325013309f9130fcafc711
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
        name: kube-controller-manager
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:30:59Z"
      phase: Running
- at: "2026-12-26T08:31:41.567599731Z"
  pod:
    metadata: {}
    spec:
      containers: null
    status: {}
- at: "2026-12-26T08:31:42.641117782Z"
  heartbeat: "2026-12-26T08:31:41.880364Z"
- at: "2026-12-26T08:31:52.301546874Z"
  heartbeat: "2026-12-26T08:31:52.117799Z"
- at: "2026-12-26T08:32:01.466774848Z"
  lock:
    acquireTime: "2026-12-26T08:32:01.116575Z"
    holderIdentity: cp3_0a33dc46-a822-430c-beb9-908146e52547
    leaseDurationSeconds: 15
    leaseTransitions: 7
    renewTime: "2026-12-26T08:32:01.162555Z"
