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
  at: "2026-12-31T03:08:57.183268992Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:08:49.07992Z"
  lock:
    acquireTime: "2026-12-31T03:08:36.419235Z"
    holderIdentity: cp2_8c33f5a7-b8e7-4070-b34a-cda9b54839f2
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:08:54.726290Z"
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
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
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
            containerID: containerd://65ef85eb10c56648b0f58f520740c4e6c1d84fc16aea4baae1f6189b997fc9d8
            exitCode: 1
            finishedAt: "2026-12-31T03:06:36Z"
            reason: Error
            startedAt: "2026-12-31T03:04:51Z"
        name: kube-scheduler
        ready: true
        restartCount: 6
        state:
          running:
            startedAt: "2026-12-31T03:08:03Z"
      phase: Running
- at: "2026-12-31T03:08:58.619919409Z"
  lock:
    acquireTime: "2026-12-31T03:08:36.419235Z"
    holderIdentity: cp2_8c33f5a7-b8e7-4070-b34a-cda9b54839f2
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:08:56.753180Z"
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
- at: "2026-12-31T03:09:00.016860009Z"
  lock:
    acquireTime: "2026-12-31T03:08:36.419235Z"
    holderIdentity: cp2_8c33f5a7-b8e7-4070-b34a-cda9b54839f2
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:08:58.770399Z"
- at: "2026-12-31T03:09:02.36218067Z"
  lock:
    acquireTime: "2026-12-31T03:08:36.419235Z"
    holderIdentity: cp2_8c33f5a7-b8e7-4070-b34a-cda9b54839f2
    leaseDurationSeconds: 15
    leaseTransitions: 20
    renewTime: "2026-12-31T03:09:00.794673Z"
- at: "2026-12-31T03:09:03.916214914Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:09:07.445414831Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:09:09.132838488Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:13.033281197Z"
  checks:
    etcd: refused
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:14.453004564Z"
  checks:
    etcd: refused
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:18.837097846Z"
  lock:
    acquireTime: "2026-12-31T03:09:17.568602Z"
    holderIdentity: cp1_b08ff9f7-a4ad-4ea9-9c5f-4f9d7c082de2
    leaseDurationSeconds: 15
    leaseTransitions: 21
    renewTime: "2026-12-31T03:09:17.612100Z"
- at: "2026-12-31T03:09:22.558897302Z"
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
- at: "2026-12-31T03:09:26.410934086Z"
  checks:
    etcd: passes
    kube-apiserver: refused
    kube-controller-manager: refused
    kube-scheduler: refused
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
  at: "2026-12-31T03:09:33.319784248Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:09:31.272325Z"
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
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:09:22Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://df0617d35287ce8a9621e1a54431bfce4ad5c750d959db204a0693d545f50f68
            exitCode: 0
            finishedAt: "2026-12-31T03:09:06Z"
            reason: Completed
            startedAt: "2026-12-31T03:08:03Z"
        name: kube-scheduler
        ready: false
        restartCount: 6
        state:
          waiting:
            message: back-off 2m40s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(c168ab4ea10f9ed5ce16c8b402297d48)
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
  at: "2026-12-31T03:09:34.594158902Z"
- at: "2026-12-31T03:09:36.027577436Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:09:41.552078504Z"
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
- at: "2026-12-31T03:09:42.953187924Z"
  heartbeat: "2026-12-31T03:09:41.650938Z"
- at: "2026-12-31T03:09:52.759544957Z"
  heartbeat: "2026-12-31T03:09:52.044556Z"
- at: "2026-12-31T03:10:02.843643414Z"
  heartbeat: "2026-12-31T03:10:02.463702Z"
- at: "2026-12-31T03:10:13.973995148Z"
  heartbeat: "2026-12-31T03:10:12.712755Z"
- at: "2026-12-31T03:10:24.045677716Z"
  heartbeat: "2026-12-31T03:10:22.988251Z"
- at: "2026-12-31T03:10:34.489189942Z"
  heartbeat: "2026-12-31T03:10:33.380003Z"
- at: "2026-12-31T03:10:40.383950222Z"
