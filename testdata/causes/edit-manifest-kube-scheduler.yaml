cause: released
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
  at: "2026-12-31T02:55:19.249414409Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:55:19.164648Z"
  lock:
    acquireTime: "2026-12-31T02:55:00.443603Z"
    holderIdentity: cp2_81fae2c7-8721-48ef-9ab8-cb98df1dbc7d
    leaseDurationSeconds: 15
    leaseTransitions: 3
    renewTime: "2026-12-31T02:55:18.784084Z"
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
      uid: b52a9e7a-65b3-4feb-b7f1-3941eca1fcbb
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:53:33Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://a883a2f7434ce7aa520b46ba935175bd1839b92a4b8c4fe4724c0559a9203a4b
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
        name: kube-scheduler
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:53:14Z"
      phase: Running
- at: "2026-12-31T02:55:21.900872156Z"
  lock:
    acquireTime: "2026-12-31T02:55:20.378126Z"
    holderIdentity: ""
    leaseDurationSeconds: 1
    leaseTransitions: 3
    renewTime: "2026-12-31T02:55:20.378126Z"
- at: "2026-12-31T02:55:23.048262732Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
  lock:
    acquireTime: "2026-12-31T02:55:22.236169Z"
    holderIdentity: cp3_7abc9cd1-5fd9-4e02-b904-f8aff35fb3ac
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-31T02:55:22.272319Z"
- at: "2026-12-31T02:55:29.991443499Z"
  heartbeat: "2026-12-31T02:55:29.231652Z"
- at: "2026-12-31T02:55:34.284538827Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: refused
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:55:33Z"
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
          waiting:
            reason: ContainerCreating
      phase: Pending
- at: "2026-12-31T02:55:35.453988662Z"
  pod:
    metadata:
      uid: f4b7b456-500e-4940-a5ac-49e50c5f7ef4
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:55:33Z"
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
- at: "2026-12-31T02:55:39.185395795Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T02:55:39.509674383Z"
