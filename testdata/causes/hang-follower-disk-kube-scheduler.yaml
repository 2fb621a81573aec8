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
  at: "2026-12-31T03:12:06.035612085Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:11:55.839731Z"
  lock:
    acquireTime: "2026-12-31T03:11:59.965012Z"
    holderIdentity: cp2_258135a7-e8a1-49b1-addb-ccd914caa628
    leaseDurationSeconds: 15
    leaseTransitions: 22
    renewTime: "2026-12-31T03:12:04.179316Z"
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
        restartCount: 7
        state:
          running:
            startedAt: "2026-12-31T03:11:59Z"
      phase: Running
- at: "2026-12-31T03:12:07.10773994Z"
  heartbeat: "2026-12-31T03:12:06.132361Z"
  lock:
    acquireTime: "2026-12-31T03:11:59.965012Z"
    holderIdentity: cp2_258135a7-e8a1-49b1-addb-ccd914caa628
    leaseDurationSeconds: 15
    leaseTransitions: 22
    renewTime: "2026-12-31T03:12:06.207646Z"
- at: "2026-12-31T03:12:13.875693563Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:12:17.370206034Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:12:21.850530241Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: passes
- at: "2026-12-31T03:12:24.349873664Z"
  lock:
    acquireTime: "2026-12-31T03:12:23.495800Z"
    holderIdentity: cp3_8ae6e73f-ccc2-4de8-abe4-7b24e25feeb5
    leaseDurationSeconds: 15
    leaseTransitions: 23
    renewTime: "2026-12-31T03:12:23.522267Z"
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
  at: "2026-12-31T03:12:26.729325386Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:12:24.712503Z"
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:12:24Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://4c54216ee86129a3961a49018086816c89900dfa0a174b1dd63fab98e73376b2
            exitCode: 1
            finishedAt: "2026-12-31T03:12:23Z"
            reason: Error
            startedAt: "2026-12-31T03:11:59Z"
        name: kube-scheduler
        ready: false
        restartCount: 7
        state:
          waiting:
            message: back-off 5m0s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(c168ab4ea10f9ed5ce16c8b402297d48)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:12:35.151633948Z"
  heartbeat: "2026-12-31T03:12:35.005241Z"
- at: "2026-12-31T03:12:45.885178597Z"
  heartbeat: "2026-12-31T03:12:45.114996Z"
- at: "2026-12-31T03:12:56.235661047Z"
  heartbeat: "2026-12-31T03:12:55.196661Z"
- at: "2026-12-31T03:13:05.990426177Z"
  heartbeat: "2026-12-31T03:13:05.582857Z"
- at: "2026-12-31T03:13:17.463367194Z"
  heartbeat: "2026-12-31T03:13:15.933273Z"
- at: "2026-12-31T03:13:26.179145359Z"
  heartbeat: "2026-12-31T03:13:25.994133Z"
- at: "2026-12-31T03:13:37.006719425Z"
  heartbeat: "2026-12-31T03:13:36.094664Z"
- at: "2026-12-31T03:13:44.410389353Z"
