cause: node_lost
observations:
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:05:54Z"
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
  at: "2026-12-31T03:06:18.812069039Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:06:13.481209Z"
  lock:
    acquireTime: "2026-12-31T03:06:11.975577Z"
    holderIdentity: cp2_27821f1b-1332-4d7c-9174-f9b14f43f8ba
    leaseDurationSeconds: 15
    leaseTransitions: 16
    renewTime: "2026-12-31T03:06:18.156442Z"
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
        lastTransitionTime: "2026-12-31T03:05:02Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://8e60e939229947f47892dd53731b627b112f5ec028fb291a7003b7661380bae8
            exitCode: 1
            finishedAt: "2026-12-31T03:04:00Z"
            reason: Error
            startedAt: "2026-12-31T03:02:13Z"
        name: kube-controller-manager
        ready: true
        restartCount: 5
        state:
          running:
            startedAt: "2026-12-31T03:04:52Z"
      phase: Running
- at: "2026-12-31T03:06:29.067722159Z"
  checks:
    etcd: passes
    kube-apiserver: unreachable
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:06:30.816786674Z"
  checks:
    etcd: ""
    kube-apiserver: unreachable
    kube-controller-manager: ""
    kube-scheduler: ""
- at: "2026-12-31T03:06:34.40710354Z"
  lock:
    acquireTime: "2026-12-31T03:06:33.629730Z"
    holderIdentity: cp1_5e88103e-1d31-4110-ba19-769c6183d386
    leaseDurationSeconds: 15
    leaseTransitions: 17
    renewTime: "2026-12-31T03:06:33.629730Z"
- at: "2026-12-31T03:06:43.939688364Z"
  checks:
    etcd: ""
    kube-apiserver: unreachable
    kube-controller-manager: ""
    kube-scheduler: refused
- at: "2026-12-31T03:06:45.246513322Z"
  checks:
    etcd: fails
    kube-apiserver: unreachable
    kube-controller-manager: refused
    kube-scheduler: refused
  heartbeat: "2026-12-31T03:06:43.862858Z"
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
  at: "2026-12-31T03:06:46.608143159Z"
  checks:
    etcd: fails
    kube-apiserver: fails
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:06:47.679254762Z"
  pod:
    metadata:
      uid: d5a78486-6275-42c7-8f0f-3ac45a3bf037
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:06:31Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 5
        state:
          waiting:
            message: back-off 1m20s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(0eff52a2b23b50e52c828948e20d84d4)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:06:49.945306758Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:06:56.758837098Z"
  heartbeat: "2026-12-31T03:06:56.470552Z"
- at: "2026-12-31T03:07:07.678903759Z"
  heartbeat: "2026-12-31T03:07:06.747889Z"
- at: "2026-12-31T03:07:18.06844888Z"
  heartbeat: "2026-12-31T03:07:16.977999Z"
- at: "2026-12-31T03:07:29.186462407Z"
  heartbeat: "2026-12-31T03:07:27.155456Z"
- at: "2026-12-31T03:07:38.06863121Z"
  heartbeat: "2026-12-31T03:07:37.365737Z"
- at: "2026-12-31T03:07:49.549433833Z"
  heartbeat: "2026-12-31T03:07:47.688006Z"
- at: "2026-12-31T03:07:57.307948676Z"
