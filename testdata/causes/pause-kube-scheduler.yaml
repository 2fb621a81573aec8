cause: hung
observations:
- apiServer:
    metadata:
      uid: f006f4ed-ca9c-4a32-a7dd-64a2dbda7011
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:51:37Z"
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
            startedAt: "2026-12-31T02:51:18Z"
      phase: Running
  at: "2026-12-31T02:56:06.039166272Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:56:00.078373Z"
  lock:
    acquireTime: "2026-12-31T02:55:45.324922Z"
    holderIdentity: cp2_cceaeff6-37cf-4851-ac77-3934c610c266
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-31T02:56:03.533097Z"
  member:
    metadata:
      uid: 28c98076-70be-47f0-945e-f1f8aa732a2a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:54:58Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://cb6507c60dbc2527edabe18770923e1aec0774947ede6ba399c5db17bb6a0e76
            exitCode: 137
            finishedAt: "2026-12-31T02:54:41Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: etcd
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T02:54:42Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T02:51:55Z"
        lastTransitionTime: "2026-12-31T02:51:25Z"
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
        lastTransitionTime: "2026-12-31T02:55:43Z"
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
            startedAt: "2026-12-31T02:55:33Z"
      phase: Running
- at: "2026-12-31T02:56:07.804819147Z"
  lock:
    acquireTime: "2026-12-31T02:55:45.324922Z"
    holderIdentity: cp2_cceaeff6-37cf-4851-ac77-3934c610c266
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-31T02:56:05.557965Z"
- at: "2026-12-31T02:56:09.119268523Z"
  lock:
    acquireTime: "2026-12-31T02:55:45.324922Z"
    holderIdentity: cp2_cceaeff6-37cf-4851-ac77-3934c610c266
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-31T02:56:08.184455Z"
- at: "2026-12-31T02:56:11.366960816Z"
  heartbeat: "2026-12-31T02:56:10.244056Z"
- at: "2026-12-31T02:56:18.008011337Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: hangs
    kube-scheduler: passes
- at: "2026-12-31T02:56:20.155996872Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: hangs
    kube-scheduler: hangs
- at: "2026-12-31T02:56:21.354064474Z"
  heartbeat: "2026-12-31T02:56:20.655045Z"
- at: "2026-12-31T02:56:22.458319293Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T02:56:21Z"
        lastTransitionTime: "2026-12-31T02:51:25Z"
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
- at: "2026-12-31T02:56:26.249463069Z"
  lock:
    acquireTime: "2026-12-31T02:56:24.960708Z"
    holderIdentity: cp1_44e4e000-4157-4bca-9cbd-1aabb7543e32
    leaseDurationSeconds: 15
    leaseTransitions: 6
    renewTime: "2026-12-31T02:56:24.990266Z"
- at: "2026-12-31T02:56:32.044176198Z"
  heartbeat: "2026-12-31T02:56:31.018276Z"
- at: "2026-12-31T02:56:39.931066941Z"
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:56:39Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-scheduler
        ready: false
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T02:55:33Z"
      phase: Running
- at: "2026-12-31T02:56:42.378202361Z"
  heartbeat: "2026-12-31T02:56:41.062002Z"
- at: "2026-12-31T02:56:51.727344325Z"
  heartbeat: "2026-12-31T02:56:51.330562Z"
- at: "2026-12-31T02:57:01.810774418Z"
  heartbeat: "2026-12-31T02:57:01.460183Z"
- at: "2026-12-31T02:57:11.739900175Z"
  heartbeat: "2026-12-31T02:57:11.491115Z"
- at: "2026-12-31T02:57:22.610808076Z"
  heartbeat: "2026-12-31T02:57:21.899461Z"
- at: "2026-12-31T02:57:32.295800879Z"
  heartbeat: "2026-12-31T02:57:32.170946Z"
- at: "2026-12-31T02:57:43.167618737Z"
  heartbeat: "2026-12-31T02:57:42.487586Z"
- at: "2026-12-31T02:57:47.311068876Z"
