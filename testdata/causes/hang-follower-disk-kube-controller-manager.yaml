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
        lastTransitionTime: "2026-12-31T03:09:34Z"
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
  at: "2026-12-31T03:12:06.728199987Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:12:06.132361Z"
  lock:
    acquireTime: "2026-12-31T03:12:00.291872Z"
    holderIdentity: cp2_9749ee60-be0e-49cb-86ce-d4e2fb0e4819
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:12:04.463037Z"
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
      - lastHeartbeatTime: "2026-12-31T03:11:04Z"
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
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:12:02Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://8616ccdd2ece2d8bd86ce4fd8cf364530bcded61cf26598dd66413a96670f7b1
            exitCode: 2
            finishedAt: "2026-12-31T03:09:01Z"
            reason: Error
            startedAt: "2026-12-31T03:08:02Z"
        name: kube-controller-manager
        ready: true
        restartCount: 7
        state:
          running:
            startedAt: "2026-12-31T03:11:44Z"
      phase: Running
- at: "2026-12-31T03:12:07.829400926Z"
  lock:
    acquireTime: "2026-12-31T03:12:00.291872Z"
    holderIdentity: cp2_9749ee60-be0e-49cb-86ce-d4e2fb0e4819
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:12:06.493425Z"
- at: "2026-12-31T03:12:16.907065641Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:12:22.523800105Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:12:25.469647767Z"
  heartbeat: "2026-12-31T03:12:24.712503Z"
  lock:
    acquireTime: "2026-12-31T03:12:23.700434Z"
    holderIdentity: cp3_6432476e-8d84-498c-8742-e38f78e0886f
    leaseDurationSeconds: 15
    leaseTransitions: 21
    renewTime: "2026-12-31T03:12:23.728585Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:12:24Z"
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
  at: "2026-12-31T03:12:26.899355485Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:12:19Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://b9abd6c9efc55c423965e3189ff9a44da15f022c5c70799f8659e1520d6b8fc9
            exitCode: 1
            finishedAt: "2026-12-31T03:12:18Z"
            reason: Error
            startedAt: "2026-12-31T03:11:44Z"
        name: kube-controller-manager
        ready: false
        restartCount: 7
        state:
          waiting:
            message: back-off 5m0s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(0eff52a2b23b50e52c828948e20d84d4)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:12:36.601637706Z"
  heartbeat: "2026-12-31T03:12:35.005241Z"
- at: "2026-12-31T03:12:45.82466177Z"
  heartbeat: "2026-12-31T03:12:45.114996Z"
- at: "2026-12-31T03:12:56.032285057Z"
  heartbeat: "2026-12-31T03:12:55.196661Z"
- at: "2026-12-31T03:13:06.839224231Z"
  heartbeat: "2026-12-31T03:13:05.582857Z"
- at: "2026-12-31T03:13:16.972407379Z"
  heartbeat: "2026-12-31T03:13:15.933273Z"
- at: "2026-12-31T03:13:26.772613748Z"
  heartbeat: "2026-12-31T03:13:25.994133Z"
- at: "2026-12-31T03:13:37.092865061Z"
  heartbeat: "2026-12-31T03:13:36.094664Z"
- at: "2026-12-31T03:13:44.217616265Z"
