cause: api_outage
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
  at: "2026-12-26T08:32:23.776306154Z"
  heartbeat: "2026-12-26T08:32:22.618578Z"
  lock:
    acquireTime: "2026-12-26T08:32:22.881294Z"
    holderIdentity: cp2_4a2add13-21f6-44eb-a73c-b1e099a042bb
    leaseDurationSeconds: 15
    leaseTransitions: 8
    renewTime: "2026-12-26T08:32:22.904289Z"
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
        lastTransitionTime: "2026-12-26T08:32:22Z"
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
            startedAt: "2026-12-26T08:32:04Z"
      phase: Running
- at: "2026-12-26T08:32:46.360535443Z"
  lock:
    acquireTime: "2026-12-26T08:32:45.974025Z"
    holderIdentity: cp3_30822c6e-4317-4fea-8de4-2b16d1ba4e68
    leaseDurationSeconds: 15
    leaseTransitions: 9
    renewTime: "2026-12-26T08:32:45.997901Z"
- apiServer:
    metadata:
      uid: 33f252b1-60c6-4f56-9a5a-9f72b3dc5eab
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:32:54Z"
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
            startedAt: "2026-12-26T08:32:56Z"
      phase: Running
  at: "2026-12-26T08:33:02.355330154Z"
  heartbeat: "2026-12-26T08:33:01.296133Z"
  pod:
    metadata:
      uid: 4facada1-149a-4ef5-907e-0e9eae86cf9a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:32:26Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:32:47Z"
      phase: Running
- at: "2026-12-26T08:33:02.673855973Z"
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
