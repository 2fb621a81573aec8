cause: crashed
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
  at: "2026-12-31T02:52:55.822667533Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:52:46.309749Z"
  lock:
    acquireTime: "2026-12-31T02:52:41.941954Z"
    holderIdentity: cp2_df0958b1-6da6-4934-8599-8f721da19c03
    leaseDurationSeconds: 15
    leaseTransitions: 1
    renewTime: "2026-12-31T02:52:54.194464Z"
  member:
    metadata:
      uid: 28c98076-70be-47f0-945e-f1f8aa732a2a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:51:28Z"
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
            startedAt: "2026-12-31T02:51:18Z"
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
        lastTransitionTime: "2026-12-31T02:52:33Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://5f4034a490ba08213967e6221f8de75cc0060ebf5fef15178f73a9d0bedfcf28
            exitCode: 137
            finishedAt: "2026-12-31T02:52:20Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: kube-scheduler
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T02:52:23Z"
      phase: Running
- at: "2026-12-31T02:52:56.939759526Z"
  heartbeat: "2026-12-31T02:52:56.611954Z"
  node:
    metadata: {}
    spec:
      unschedulable: true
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
        lastTransitionTime: "2026-12-31T02:52:56Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://5f4034a490ba08213967e6221f8de75cc0060ebf5fef15178f73a9d0bedfcf28
            exitCode: 137
            finishedAt: "2026-12-31T02:52:20Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: kube-scheduler
        ready: false
        restartCount: 1
        state:
          terminated:
            containerID: containerd://a883a2f7434ce7aa520b46ba935175bd1839b92a4b8c4fe4724c0559a9203a4b
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
      phase: Running
- at: "2026-12-31T02:52:58.501498243Z"
  pod:
    metadata:
      uid: b52a9e7a-65b3-4feb-b7f1-3941eca1fcbb
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:56Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 1
        state:
          waiting:
            message: back-off 10s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(bb13a792eb35d0d93fcc7aff63f72260)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T02:52:59.834783131Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T02:53:07.37843622Z"
  heartbeat: "2026-12-31T02:53:06.735699Z"
- at: "2026-12-31T02:53:16.345514766Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: passes
  lock:
    acquireTime: "2026-12-31T02:53:15.628520Z"
    holderIdentity: cp1_713ee28d-47b5-4414-a646-67c0b4a0bd58
    leaseDurationSeconds: 15
    leaseTransitions: 2
    renewTime: "2026-12-31T02:53:15.653712Z"
  pod:
    metadata:
      uid: b52a9e7a-65b3-4feb-b7f1-3941eca1fcbb
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:56Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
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
        ready: false
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:53:14Z"
      phase: Running
- at: "2026-12-31T02:53:17.9946928Z"
  heartbeat: "2026-12-31T02:53:17.114989Z"
- at: "2026-12-31T02:53:20.304545243Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T02:53:28.063232538Z"
  heartbeat: "2026-12-31T02:53:27.257937Z"
- at: "2026-12-31T02:53:33.437389263Z"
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
- at: "2026-12-31T02:53:37.906279708Z"
  heartbeat: "2026-12-31T02:53:37.292726Z"
- at: "2026-12-31T02:53:48.101560327Z"
  heartbeat: "2026-12-31T02:53:47.606457Z"
- at: "2026-12-31T02:53:58.400679475Z"
  heartbeat: "2026-12-31T02:53:57.940443Z"
- at: "2026-12-31T02:54:08.536002361Z"
  heartbeat: "2026-12-31T02:54:07.977923Z"
- at: "2026-12-31T02:54:18.663478203Z"
  heartbeat: "2026-12-31T02:54:18.125709Z"
- at: "2026-12-31T02:54:29.030947217Z"
  heartbeat: "2026-12-31T02:54:28.313441Z"
- at: "2026-12-31T02:54:36.608384892Z"
