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
  at: "2026-12-26T08:33:21.935658796Z"
  heartbeat: "2026-12-26T08:33:21.750322Z"
  lock:
    acquireTime: "2026-12-26T08:33:11.164809Z"
    holderIdentity: cp2_9dea3d25-e150-436b-8e52-4c461f629edd
    leaseDurationSeconds: 15
    leaseTransitions: 10
    renewTime: "2026-12-26T08:33:21.280955Z"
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
        lastTransitionTime: "2026-12-26T08:32:36Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://7b1ba2e9f9cb8cf188749762b011b377dc21201d43185df984d1e300e71b7734
            exitCode: 1
            finishedAt: "2026-12-26T08:32:35Z"
            reason: Error
            startedAt: "2026-12-26T08:32:05Z"
        name: kube-scheduler
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:33:09Z"
      phase: Running
- at: "2026-12-26T08:33:23.18038735Z"
  pod:
    metadata:
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:33:22Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://7b1ba2e9f9cb8cf188749762b011b377dc21201d43185df984d1e300e71b7734
            exitCode: 1
            finishedAt: "2026-12-26T08:32:35Z"
            reason: Error
            startedAt: "2026-12-26T08:32:05Z"
        name: kube-scheduler
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:33:09Z"
      phase: Running
- at: "2026-12-26T08:33:43.67583696Z"
  lock:
    acquireTime: "2026-12-26T08:33:43.190148Z"
    holderIdentity: cp3_88dab7ea-4d51-4c5b-9524-84d04200c1a5
    leaseDurationSeconds: 15
    leaseTransitions: 11
    renewTime: "2026-12-26T08:33:43.226492Z"
- apiServer:
    metadata:
      uid: 83d91e1c-e19b-4074-a067-5b68f81ec52e
    spec:
      containers: null
    status:
      phase: Pending
  at: "2026-12-26T08:34:02.444501698Z"
  heartbeat: "2026-12-26T08:34:01.816434Z"
- at: "2026-12-26T08:34:08.71994782Z"
  pod:
    metadata:
      uid: d813ffc4-36c5-4928-b21c-c482f03f1171
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:33:34Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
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
        ready: false
        restartCount: 1
        state:
          waiting:
            message: back-off 40s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(bb13a792eb35d0d93fcc7aff63f72260)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:34:12.900815468Z"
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
  at: "2026-12-26T08:34:16.993272594Z"
