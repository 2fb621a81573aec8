cause: crashed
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
  at: "2026-12-26T08:30:43.227641021Z"
  heartbeat: "2026-12-26T08:30:40.693144Z"
  lock:
    acquireTime: "2026-12-26T08:30:42.071078Z"
    holderIdentity: cp2_96c1b4ce-b9c5-4988-b39e-23f904eca2b5
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-26T08:30:42.100106Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:25:03Z"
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
        lastTransitionTime: "2026-12-26T08:29:27Z"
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
            startedAt: "2026-12-26T08:29:08Z"
      phase: Running
- at: "2026-12-26T08:30:47.239108587Z"
  pod:
    metadata:
      uid: 7607e418-2a28-4556-99ee-cd8bc840bb1e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:30:45Z"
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
          terminated:
            containerID: containerd://594f89a3ad06536d9460d258aa78b2fad20e0db2c7325013309f9130fcafc711
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
      phase: Running
- at: "2026-12-26T08:30:48.435584799Z"
  pod:
    metadata:
      uid: 7607e418-2a28-4556-99ee-cd8bc840bb1e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:30:45Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 0
        state:
          waiting:
            message: back-off 10s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(ce3d17dd9556264f092fc6ed5615e702)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:30:51.747715918Z"
  heartbeat: "2026-12-26T08:30:50.842628Z"
- at: "2026-12-26T08:31:01.554893146Z"
  heartbeat: "2026-12-26T08:31:00.962298Z"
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
        lastTransitionTime: "2026-12-26T08:30:45Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:30:59Z"
      phase: Running
- at: "2026-12-26T08:31:05.940147463Z"
  lock:
    acquireTime: "2026-12-26T08:31:05.560509Z"
    holderIdentity: cp3_eb7ce00d-2715-40eb-8908-c1d2ba0b1edd
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-26T08:31:05.600654Z"
- at: "2026-12-26T08:31:11.538495101Z"
  heartbeat: "2026-12-26T08:31:11.319689Z"
- at: "2026-12-26T08:31:17.872020584Z"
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
