cause: stopped
observations:
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:18:14Z"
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
  at: "2026-12-31T03:25:25.886318905Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:25:24.075755Z"
  lock:
    acquireTime: "2026-12-31T03:25:07.278827Z"
    holderIdentity: cp2_4601e9bb-2a26-4308-9d93-4de1b1306fe0
    leaseDurationSeconds: 15
    leaseTransitions: 27
    renewTime: "2026-12-31T03:25:23.434012Z"
  member:
    metadata:
      uid: 3e046da4-0b9e-414d-b0d8-2b6bb6e817a4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:41Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://e10bb7b348ab8c30182d724c52dcb2bc75690bc3dc2884980ed85590a390f5f0
            exitCode: 0
            finishedAt: "2026-12-31T03:09:09Z"
            reason: Completed
            startedAt: "2026-12-31T03:03:02Z"
        name: etcd
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:25:02Z"
        lastTransitionTime: "2026-12-31T03:06:03Z"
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
      uid: 3311c140-9675-489e-9b3a-77921e13d3e4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:25:16Z"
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
            startedAt: "2026-12-31T03:25:06Z"
      phase: Running
- at: "2026-12-31T03:25:26.928359576Z"
  lock:
    acquireTime: "2026-12-31T03:25:07.278827Z"
    holderIdentity: cp2_4601e9bb-2a26-4308-9d93-4de1b1306fe0
    leaseDurationSeconds: 15
    leaseTransitions: 27
    renewTime: "2026-12-31T03:25:25.625269Z"
- at: "2026-12-31T03:25:30.01604906Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:25:37.561319852Z"
  checks:
    etcd: refused
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:25:42.933972853Z"
  lock:
    acquireTime: "2026-12-31T03:25:41.934225Z"
    holderIdentity: cp3_b4c1c81e-4653-4317-baba-7ff1f6c4ad41
    leaseDurationSeconds: 15
    leaseTransitions: 28
    renewTime: "2026-12-31T03:25:41.960123Z"
- at: "2026-12-31T03:25:53.154414734Z"
  checks:
    etcd: refused
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: hangs
- at: "2026-12-31T03:26:18.24161674Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: hangs
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:34Z"
        status: "False"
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
  at: "2026-12-31T03:26:35.061097189Z"
  member:
    metadata:
      uid: 3e046da4-0b9e-414d-b0d8-2b6bb6e817a4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:34Z"
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://e10bb7b348ab8c30182d724c52dcb2bc75690bc3dc2884980ed85590a390f5f0
            exitCode: 0
            finishedAt: "2026-12-31T03:09:09Z"
            reason: Completed
            startedAt: "2026-12-31T03:03:02Z"
        name: etcd
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:25:02Z"
        lastTransitionTime: "2026-12-31T03:26:34Z"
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
      uid: 3311c140-9675-489e-9b3a-77921e13d3e4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:34Z"
        status: "False"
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
            startedAt: "2026-12-31T03:25:06Z"
      phase: Running
- at: "2026-12-31T03:26:36.119767532Z"
  heartbeat: "2026-12-31T03:26:35.53452Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:25:34Z"
        message: 'containers with unready status: [kube-apiserver]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  at: "2026-12-31T03:26:37.831341617Z"
  member:
    metadata: {}
    spec:
      containers: null
    status: {}
  pod:
    metadata:
      uid: 3311c140-9675-489e-9b3a-77921e13d3e4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:25:43Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://72edb83738fa7154ffa31c8b83c714f7cb1d52f143485d2610ec3497ce6148ae
            exitCode: 1
            finishedAt: "2026-12-31T03:25:42Z"
            reason: Error
            startedAt: "2026-12-31T03:25:06Z"
        name: kube-scheduler
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:25:44Z"
      phase: Running
