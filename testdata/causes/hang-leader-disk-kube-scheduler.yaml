cause: api_outage
observations:
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:44Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b5f6592ab9f55043037bf010ec736a175fdb1fbade49d46fcd5468abedaff8df
            exitCode: 137
            finishedAt: "2026-12-31T03:09:13Z"
            reason: Error
            startedAt: "2026-12-31T03:05:36Z"
        name: kube-apiserver
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:27:21.359645093Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:27:16.560217Z"
  lock:
    acquireTime: "2026-12-31T03:27:00.453313Z"
    holderIdentity: cp2_abd225c3-16ce-4fb2-86c9-6b03609b1e0f
    leaseDurationSeconds: 15
    leaseTransitions: 29
    renewTime: "2026-12-31T03:27:20.817474Z"
  member:
    metadata:
      uid: d5dc8b5f-ee7d-406f-8fde-f846983b2b1d
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:24Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: etcd
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T03:26:13Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:26:43Z"
        lastTransitionTime: "2026-12-31T03:26:43Z"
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
      uid: 8ce0ca8b-b0cb-4b0f-b827-3342a61558ae
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:08Z"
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
            startedAt: "2026-12-31T03:26:58Z"
      phase: Running
- at: "2026-12-31T03:27:23.625955906Z"
  lock:
    acquireTime: "2026-12-31T03:27:00.453313Z"
    holderIdentity: cp2_abd225c3-16ce-4fb2-86c9-6b03609b1e0f
    leaseDurationSeconds: 15
    leaseTransitions: 29
    renewTime: "2026-12-31T03:27:22.869132Z"
- at: "2026-12-31T03:27:31.190341743Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:27:32.504770694Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:27:39.907863345Z"
  lock:
    acquireTime: "2026-12-31T03:27:39.093767Z"
    holderIdentity: cp3_8439bb2a-07a6-4512-b6ee-7c077bbe3857
    leaseDurationSeconds: 15
    leaseTransitions: 30
    renewTime: "2026-12-31T03:27:39.125209Z"
- at: "2026-12-31T03:27:41.208092917Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: refused
- at: "2026-12-31T03:27:48.291909004Z"
  heartbeat: "2026-12-31T03:27:26.934774Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:48Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b5f6592ab9f55043037bf010ec736a175fdb1fbade49d46fcd5468abedaff8df
            exitCode: 137
            finishedAt: "2026-12-31T03:09:13Z"
            reason: Error
            startedAt: "2026-12-31T03:05:36Z"
        name: kube-apiserver
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:27:49.438544944Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:27:48.731557Z"
  pod:
    metadata:
      uid: 8ce0ca8b-b0cb-4b0f-b827-3342a61558ae
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:40Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://09bbdc6f17fcb5edc29301197048ad7c30ba79804288b74e0653bfccb1b67de5
            exitCode: 1
            finishedAt: "2026-12-31T03:27:39Z"
            reason: Error
            startedAt: "2026-12-31T03:26:58Z"
        name: kube-scheduler
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:27:40Z"
      phase: Running
- at: "2026-12-31T03:27:58.814461127Z"
  pod:
    metadata:
      uid: 8ce0ca8b-b0cb-4b0f-b827-3342a61558ae
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:58Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://09bbdc6f17fcb5edc29301197048ad7c30ba79804288b74e0653bfccb1b67de5
            exitCode: 1
            finishedAt: "2026-12-31T03:27:39Z"
            reason: Error
            startedAt: "2026-12-31T03:26:58Z"
        name: kube-scheduler
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:27:40Z"
      phase: Running
- at: "2026-12-31T03:27:59.952224577Z"
  heartbeat: "2026-12-31T03:27:58.946918Z"
- at: "2026-12-31T03:28:09.916463691Z"
  heartbeat: "2026-12-31T03:28:09.347411Z"
- at: "2026-12-31T03:28:21.107956088Z"
  heartbeat: "2026-12-31T03:28:19.735945Z"
- at: "2026-12-31T03:28:30.755312637Z"
  heartbeat: "2026-12-31T03:28:29.781689Z"
- at: "2026-12-31T03:28:40.342357624Z"
  heartbeat: "2026-12-31T03:28:39.920027Z"
- at: "2026-12-31T03:28:51.371880094Z"
  heartbeat: "2026-12-31T03:28:50.247744Z"
- at: "2026-12-31T03:29:00.901467029Z"
  heartbeat: "2026-12-31T03:29:00.468125Z"
- at: "2026-12-31T03:29:02.901767816Z"
