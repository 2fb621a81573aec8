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
  at: "2026-12-31T03:06:17.610554506Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:06:13.481209Z"
  lock:
    acquireTime: "2026-12-31T03:05:56.620566Z"
    holderIdentity: cp2_28e5257d-319e-4e3a-a510-e93484674daf
    leaseDurationSeconds: 15
    leaseTransitions: 17
    renewTime: "2026-12-31T03:06:16.961734Z"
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
        lastTransitionTime: "2026-12-31T03:05:43Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://d94b5d2a688424a63dd67693a11640879964a16575af3bbc865080a55505d2d6
            exitCode: 1
            finishedAt: "2026-12-31T03:04:06Z"
            reason: Error
            startedAt: "2026-12-31T03:02:13Z"
        name: kube-scheduler
        ready: true
        restartCount: 5
        state:
          running:
            startedAt: "2026-12-31T03:04:51Z"
      phase: Running
- at: "2026-12-31T03:06:20.533988687Z"
  lock:
    acquireTime: "2026-12-31T03:05:56.620566Z"
    holderIdentity: cp2_28e5257d-319e-4e3a-a510-e93484674daf
    leaseDurationSeconds: 15
    leaseTransitions: 17
    renewTime: "2026-12-31T03:06:19.020495Z"
- at: "2026-12-31T03:06:28.397988202Z"
  checks:
    etcd: passes
    kube-apiserver: unreachable
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:06:29.877478431Z"
  checks:
    etcd: ""
    kube-apiserver: unreachable
    kube-controller-manager: ""
    kube-scheduler: ""
- at: "2026-12-31T03:06:36.020230188Z"
  lock:
    acquireTime: "2026-12-31T03:06:34.913967Z"
    holderIdentity: cp1_ca909fcf-33c0-49bf-8703-6ded50ae655a
    leaseDurationSeconds: 15
    leaseTransitions: 18
    renewTime: "2026-12-31T03:06:34.958223Z"
- at: "2026-12-31T03:06:45.213470042Z"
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
        lastTransitionTime: "2026-12-31T03:06:30Z"
        message: 'containers with unready status: [kube-apiserver]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:05:36Z"
      phase: Running
  at: "2026-12-31T03:06:46.591577899Z"
  checks:
    etcd: fails
    kube-apiserver: fails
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
  at: "2026-12-31T03:06:47.679018809Z"
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:06:36Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 5
        state:
          waiting:
            message: back-off 1m20s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(c168ab4ea10f9ed5ce16c8b402297d48)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T03:06:48.752489908Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T03:06:56.578167962Z"
  heartbeat: "2026-12-31T03:06:56.470552Z"
- at: "2026-12-31T03:07:07.487841212Z"
  heartbeat: "2026-12-31T03:07:06.747889Z"
- at: "2026-12-31T03:07:17.491109218Z"
  heartbeat: "2026-12-31T03:07:16.977999Z"
- at: "2026-12-31T03:07:28.955491212Z"
  heartbeat: "2026-12-31T03:07:27.155456Z"
- at: "2026-12-31T03:07:38.691856605Z"
  heartbeat: "2026-12-31T03:07:37.365737Z"
- at: "2026-12-31T03:07:49.643296315Z"
  heartbeat: "2026-12-31T03:07:47.688006Z"
- at: "2026-12-31T03:07:58.455923534Z"
  heartbeat: "2026-12-31T03:07:57.787335Z"
