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
        lastTransitionTime: "2026-12-26T08:33:06Z"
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
            startedAt: "2026-12-26T08:32:56Z"
      phase: Running
  at: "2026-12-26T08:33:22.03573674Z"
  heartbeat: "2026-12-26T08:33:21.750322Z"
  lock:
    acquireTime: "2026-12-26T08:33:21.161774Z"
    holderIdentity: cp2_31e947ce-0f61-4d2c-aa6e-295495f1c21f
    leaseDurationSeconds: 15
    leaseTransitions: 10
    renewTime: "2026-12-26T08:33:21.194753Z"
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
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:33:02Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://cafbceddd1a856844744b9de42fed4ae0c7384e39be64a9b5797ee76d79b5b15
            exitCode: 255
            finishedAt: "2026-12-26T08:32:25Z"
            reason: Error
            startedAt: "2026-12-26T08:32:04Z"
        name: kube-controller-manager
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:32:47Z"
      phase: Running
- at: "2026-12-26T08:33:42.596947031Z"
  lock:
    acquireTime: "2026-12-26T08:33:41.815308Z"
    holderIdentity: cp1_0c405b75-bd52-47d1-8557-96a9eb84a450
    leaseDurationSeconds: 15
    leaseTransitions: 11
    renewTime: "2026-12-26T08:33:41.842729Z"
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      phase: Pending
  at: "2026-12-26T08:34:02.594787619Z"
  heartbeat: "2026-12-26T08:34:01.816434Z"
- at: "2026-12-26T08:34:08.850638698Z"
  pod:
    metadata:
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:33:34Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://d1449fe9a7c38706851be4a19f1695bfa9ce0d5de1453e637ef2e8075f830e0e
            exitCode: 1
            finishedAt: "2026-12-26T08:33:33Z"
            reason: Error
            startedAt: "2026-12-26T08:32:47Z"
        name: kube-controller-manager
        ready: false
        restartCount: 1
        state:
          waiting:
            message: back-off 40s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(ce3d17dd9556264f092fc6ed5615e702)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:34:13.077945286Z"
  heartbeat: "2026-12-26T08:34:12.02866Z"
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:34:16Z"
        message: 'containers with unready status: [kube-apiserver]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-apiserver
        ready: false
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-26T08:33:57Z"
      phase: Running
  at: "2026-12-26T08:34:16.943508881Z"
