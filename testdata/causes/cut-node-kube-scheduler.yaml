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
  at: "2026-12-26T08:34:40.710206125Z"
  heartbeat: "2026-12-26T08:34:32.281237Z"
  lock:
    acquireTime: "2026-12-26T08:34:20.618176Z"
    holderIdentity: cp2_fea9d494-88ce-4db3-9b0e-ded5cdac5ca3
    leaseDurationSeconds: 15
    leaseTransitions: 12
    renewTime: "2026-12-26T08:34:38.802703Z"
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
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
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
            containerID: containerd://e99a62c2835a7d3d5eb22e3589c3316d92d7659c67ec589f9ded06423420cebb
            exitCode: 1
            finishedAt: "2026-12-26T08:33:33Z"
            reason: Error
            startedAt: "2026-12-26T08:33:09Z"
        name: kube-scheduler
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-26T08:34:19Z"
      phase: Running
- at: "2026-12-26T08:34:42.622286706Z"
  lock:
    acquireTime: "2026-12-26T08:34:20.618176Z"
    holderIdentity: cp2_fea9d494-88ce-4db3-9b0e-ded5cdac5ca3
    leaseDurationSeconds: 15
    leaseTransitions: 12
    renewTime: "2026-12-26T08:34:40.821571Z"
- at: "2026-12-26T08:35:02.856906748Z"
  lock:
    acquireTime: "2026-12-26T08:35:02.607876Z"
    holderIdentity: cp3_f52cbf26-6bd0-4c13-a4c4-1a03840c3c24
    leaseDurationSeconds: 15
    leaseTransitions: 13
    renewTime: "2026-12-26T08:35:02.650829Z"
- at: "2026-12-26T08:35:56.097400377Z"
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
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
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
            containerID: containerd://e99a62c2835a7d3d5eb22e3589c3316d92d7659c67ec589f9ded06423420cebb
            exitCode: 1
            finishedAt: "2026-12-26T08:33:33Z"
            reason: Error
            startedAt: "2026-12-26T08:33:09Z"
        name: kube-scheduler
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-26T08:34:19Z"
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
  at: "2026-12-26T08:35:57.191037619Z"
- at: "2026-12-26T08:36:24.870373409Z"
