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
  at: "2026-12-26T08:32:23.896549863Z"
  heartbeat: "2026-12-26T08:32:22.618578Z"
  lock:
    acquireTime: "2026-12-26T08:32:07.539863Z"
    holderIdentity: cp2_d832fc6d-8c65-4417-a0f3-bc9257669c6d
    leaseDurationSeconds: 15
    leaseTransitions: 8
    renewTime: "2026-12-26T08:32:23.712020Z"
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
        lastTransitionTime: "2026-12-26T08:32:22Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-scheduler
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-26T08:32:05Z"
      phase: Running
- at: "2026-12-26T08:32:46.498465425Z"
  lock:
    acquireTime: "2026-12-26T08:32:46.036777Z"
    holderIdentity: cp3_d65e061a-8352-492d-bf0c-63e8177b9e02
    leaseDurationSeconds: 15
    leaseTransitions: 9
    renewTime: "2026-12-26T08:32:46.095475Z"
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
  at: "2026-12-26T08:33:02.44139597Z"
  heartbeat: "2026-12-26T08:33:01.296133Z"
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
        restartCount: 0
        state:
          waiting:
            message: back-off 20s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(bb13a792eb35d0d93fcc7aff63f72260)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:33:02.596802366Z"
