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
        lastTransitionTime: "2026-12-31T03:06:46Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://edb4385cf5d1b98cdedcba57768c66c234d4912ff9166cf11a1a19b059a32c70
            exitCode: 137
            finishedAt: "2026-12-31T03:05:36Z"
            reason: Error
            startedAt: "2026-12-31T03:00:54Z"
        name: kube-apiserver
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:05:36Z"
      phase: Running
  at: "2026-12-31T03:08:58.410319412Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:08:49.07992Z"
  lock:
    acquireTime: "2026-12-31T03:08:49.373543Z"
    holderIdentity: cp2_caeac4d1-7f65-44ed-be50-0fd75af62d63
    leaseDurationSeconds: 15
    leaseTransitions: 18
    renewTime: "2026-12-31T03:08:57.528653Z"
  member:
    metadata:
      uid: 3e046da4-0b9e-414d-b0d8-2b6bb6e817a4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:05:37Z"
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
            startedAt: "2026-12-31T03:03:02Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:06:03Z"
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
        lastTransitionTime: "2026-12-31T03:08:13Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://dab9afcfab94e8faf0b0411d2fbeb0bb258981eb620c6931ded9a106777e2ee0
            exitCode: 1
            finishedAt: "2026-12-31T03:06:30Z"
            reason: Error
            startedAt: "2026-12-31T03:04:52Z"
        name: kube-controller-manager
        ready: true
        restartCount: 6
        state:
          running:
            startedAt: "2026-12-31T03:08:02Z"
      phase: Running
- at: "2026-12-31T03:08:59.858411503Z"
  node:
    metadata: {}
    spec:
      unschedulable: true
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:06:03Z"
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
- at: "2026-12-31T03:09:02.254634202Z"
  lock:
    acquireTime: "2026-12-31T03:08:49.373543Z"
    holderIdentity: cp2_caeac4d1-7f65-44ed-be50-0fd75af62d63
    leaseDurationSeconds: 15
    leaseTransitions: 18
    renewTime: "2026-12-31T03:08:59.553385Z"
- at: "2026-12-31T03:09:04.372294624Z"
  lock:
    acquireTime: "2026-12-31T03:08:49.373543Z"
    holderIdentity: cp2_caeac4d1-7f65-44ed-be50-0fd75af62d63
    leaseDurationSeconds: 15
    leaseTransitions: 18
    renewTime: "2026-12-31T03:09:01.576827Z"
- at: "2026-12-31T03:09:05.95499085Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:09:07.75136266Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:09:09.283096813Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:10.819042729Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:13.602900347Z"
  checks:
    etcd: refused
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:20.839365151Z"
  lock:
    acquireTime: "2026-12-31T03:09:18.411325Z"
    holderIdentity: cp1_7f44388b-9e58-4901-9ac3-f54481265a17
    leaseDurationSeconds: 15
    leaseTransitions: 19
    renewTime: "2026-12-31T03:09:18.470669Z"
- at: "2026-12-31T03:09:22.408240322Z"
  checks:
    etcd: refused
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:06:03Z"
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
- at: "2026-12-31T03:09:26.557143097Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:32.01730248Z"
  checks:
    etcd: passes
    kube-apiserver: declined
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:09:31.272325Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:22Z"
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
  at: "2026-12-31T03:09:33.421330927Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
  member:
    metadata:
      uid: 3e046da4-0b9e-414d-b0d8-2b6bb6e817a4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:23Z"
        message: 'containers with unready status: [etcd]'
        reason: ContainersNotReady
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
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:09:23Z"
      phase: Running
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:22Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 6
        state:
          waiting:
            message: back-off 2m40s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(0eff52a2b23b50e52c828948e20d84d4)
            reason: CrashLoopBackOff
      phase: Running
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
  at: "2026-12-31T03:09:34.948644938Z"
- at: "2026-12-31T03:09:37.644730441Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:41.897475456Z"
  heartbeat: "2026-12-31T03:09:41.650938Z"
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
- at: "2026-12-31T03:09:52.161981437Z"
  heartbeat: "2026-12-31T03:09:52.044556Z"
- at: "2026-12-31T03:10:02.843806417Z"
  heartbeat: "2026-12-31T03:10:02.463702Z"
- at: "2026-12-31T03:10:14.112918278Z"
  heartbeat: "2026-12-31T03:10:12.712755Z"
- at: "2026-12-31T03:10:24.120545123Z"
  heartbeat: "2026-12-31T03:10:22.988251Z"
- at: "2026-12-31T03:10:34.393843015Z"
  heartbeat: "2026-12-31T03:10:33.380003Z"
- at: "2026-12-31T03:10:39.030640611Z"
