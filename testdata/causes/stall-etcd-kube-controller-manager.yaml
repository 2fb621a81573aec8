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
  at: "2026-12-26T08:37:04.799650689Z"
  heartbeat: "2026-12-26T08:36:55.6928Z"
  lock:
    acquireTime: "2026-12-26T08:37:03.937813Z"
    holderIdentity: cp2_33d01a72-860e-41eb-acd4-47a348f6510d
    leaseDurationSeconds: 15
    leaseTransitions: 14
    renewTime: "2026-12-26T08:37:03.971687Z"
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
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:36:32Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://762180c2b0a440375fdf3ebc24b4dc3f538491772d63517eb719c825facf7a7f
            exitCode: 1
            finishedAt: "2026-12-26T08:34:51Z"
            reason: Error
            startedAt: "2026-12-26T08:34:21Z"
        name: kube-controller-manager
        ready: true
        restartCount: 3
        state:
          running:
            startedAt: "2026-12-26T08:36:21Z"
      phase: Running
- at: "2026-12-26T08:37:07.804430334Z"
  failed: true
- at: "2026-12-26T08:37:10.805450362Z"
  failed: true
- at: "2026-12-26T08:37:13.806151871Z"
  failed: true
- at: "2026-12-26T08:37:16.807975692Z"
  failed: true
- at: "2026-12-26T08:37:20.203685355Z"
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
  at: "2026-12-26T08:37:21.259002017Z"
  pod:
    metadata:
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:37:16Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://762180c2b0a440375fdf3ebc24b4dc3f538491772d63517eb719c825facf7a7f
            exitCode: 1
            finishedAt: "2026-12-26T08:34:51Z"
            reason: Error
            startedAt: "2026-12-26T08:34:21Z"
        name: kube-controller-manager
        ready: false
        restartCount: 3
        state:
          terminated:
            containerID: containerd://26e041fa18a46d605868cab84d3741d8572cf284d408ab2a64d63b979302fe04
            exitCode: 1
            finishedAt: "2026-12-26T08:37:16Z"
            reason: Error
            startedAt: "2026-12-26T08:36:21Z"
      phase: Running
- at: "2026-12-26T08:37:22.307460045Z"
  pod:
    metadata:
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:37:16Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://26e041fa18a46d605868cab84d3741d8572cf284d408ab2a64d63b979302fe04
            exitCode: 1
            finishedAt: "2026-12-26T08:37:16Z"
            reason: Error
            startedAt: "2026-12-26T08:36:21Z"
        name: kube-controller-manager
        ready: false
        restartCount: 3
        state:
          waiting:
            message: back-off 2m40s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(ce3d17dd9556264f092fc6ed5615e702)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:37:29.700826781Z"
  heartbeat: "2026-12-26T08:37:29.413724Z"
- at: "2026-12-26T08:37:35.052497785Z"
  lock:
    acquireTime: "2026-12-26T08:37:34.777914Z"
    holderIdentity: cp3_771df3e8-8a0c-4ccb-8ed3-f83ad8639a01
    leaseDurationSeconds: 15
    leaseTransitions: 15
    renewTime: "2026-12-26T08:37:34.822466Z"
- at: "2026-12-26T08:37:40.422033134Z"
  heartbeat: "2026-12-26T08:37:39.767305Z"
- at: "2026-12-26T08:37:45.827519062Z"
