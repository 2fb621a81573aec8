cause: node_lost
observations:
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:34:17Z"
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
            startedAt: "2026-12-26T08:33:57Z"
      phase: Running
  at: "2026-12-26T08:34:40.87990867Z"
  heartbeat: "2026-12-26T08:34:32.281237Z"
  lock:
    acquireTime: "2026-12-26T08:34:39.682966Z"
    holderIdentity: cp2_bbaa81da-4b41-455e-a21d-9201fe1463f9
    leaseDurationSeconds: 15
    leaseTransitions: 12
    renewTime: "2026-12-26T08:34:39.707214Z"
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
        lastTransitionTime: "2026-12-26T08:34:32Z"
        status: "True"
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
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-26T08:34:21Z"
      phase: Running
- at: "2026-12-26T08:35:05.066053861Z"
  lock:
    acquireTime: "2026-12-26T08:35:03.807189Z"
    holderIdentity: cp1_f07cee5c-66dc-4548-bb0d-01f2c9a10a34
    leaseDurationSeconds: 15
    leaseTransitions: 13
    renewTime: "2026-12-26T08:35:03.837081Z"
- at: "2026-12-26T08:35:56.114157182Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:31:00Z"
        lastTransitionTime: "2026-12-26T08:35:55Z"
        message: Kubelet stopped posting node status.
        reason: NodeStatusUnknown
        status: Unknown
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
        lastTransitionTime: "2026-12-26T08:35:55Z"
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
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-26T08:34:21Z"
      phase: Running
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:35:56Z"
        status: "False"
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
            startedAt: "2026-12-26T08:33:57Z"
      phase: Running
  at: "2026-12-26T08:35:57.222589532Z"
- at: "2026-12-26T08:36:24.814306336Z"
