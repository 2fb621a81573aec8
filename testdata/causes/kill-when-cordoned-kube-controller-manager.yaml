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
  at: "2026-12-31T02:52:55.934612038Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T02:52:46.309749Z"
  lock:
    acquireTime: "2026-12-31T02:52:41.223912Z"
    holderIdentity: cp2_4885c9f0-5919-4dc5-9d91-ff64707af07b
    leaseDurationSeconds: 15
    leaseTransitions: 2
    renewTime: "2026-12-31T02:52:55.417880Z"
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
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:37Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://1b1a2e902fd8f0aff7a8c04a67b5b57b8adaff0d48b1b921c098773e8c0cad3a
            exitCode: 137
            finishedAt: "2026-12-31T02:52:20Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: kube-controller-manager
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T02:52:23Z"
      phase: Running
- at: "2026-12-31T02:52:57.322845025Z"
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
- at: "2026-12-31T02:52:59.01026789Z"
  pod:
    metadata:
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:57Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://1b1a2e902fd8f0aff7a8c04a67b5b57b8adaff0d48b1b921c098773e8c0cad3a
            exitCode: 137
            finishedAt: "2026-12-31T02:52:20Z"
            reason: Error
            startedAt: "2026-12-31T02:51:18Z"
        name: kube-controller-manager
        ready: false
        restartCount: 1
        state:
          terminated:
            containerID: containerd://c94a1b98df97ce2d47a9d1177f987180eb0c4f52d10c21e27c636c9dc20718dd
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
      phase: Running
- at: "2026-12-31T02:53:00.157305278Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: refused
- at: "2026-12-31T02:53:05.537086665Z"
  pod:
    metadata:
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:57Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c94a1b98df97ce2d47a9d1177f987180eb0c4f52d10c21e27c636c9dc20718dd
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
        name: kube-controller-manager
        ready: false
        restartCount: 1
        state:
          waiting:
            message: back-off 10s restarting failed container=kube-controller-manager
              pod=kube-controller-manager-cp2_kube-system(ce3d17dd9556264f092fc6ed5615e702)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-31T02:53:07.708420543Z"
  heartbeat: "2026-12-31T02:53:06.735699Z"
- at: "2026-12-31T02:53:16.795912536Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: refused
    kube-scheduler: passes
  lock:
    acquireTime: "2026-12-31T02:53:15.719275Z"
    holderIdentity: cp1_642fc8f3-90c8-4107-aec8-ad42cb5d21d5
    leaseDurationSeconds: 15
    leaseTransitions: 3
    renewTime: "2026-12-31T02:53:15.745986Z"
- at: "2026-12-31T02:53:18.065924021Z"
  heartbeat: "2026-12-31T02:53:17.114989Z"
- at: "2026-12-31T02:53:19.17522687Z"
  pod:
    metadata:
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:52:57Z"
        message: 'containers with unready status: [kube-controller-manager]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c94a1b98df97ce2d47a9d1177f987180eb0c4f52d10c21e27c636c9dc20718dd
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
        name: kube-controller-manager
        ready: false
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:53:17Z"
      phase: Running
- at: "2026-12-31T02:53:20.254188708Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T02:53:27.8870983Z"
  heartbeat: "2026-12-31T02:53:27.257937Z"
  pod:
    metadata:
      uid: 2bde9102-f643-4030-9176-e4d7db35e275
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T02:53:27Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://c94a1b98df97ce2d47a9d1177f987180eb0c4f52d10c21e27c636c9dc20718dd
            exitCode: 137
            finishedAt: "2026-12-31T02:52:56Z"
            reason: Error
            startedAt: "2026-12-31T02:52:23Z"
        name: kube-controller-manager
        ready: true
        restartCount: 2
        state:
          running:
            startedAt: "2026-12-31T02:53:17Z"
      phase: Running
- at: "2026-12-31T02:53:37.885564666Z"
  heartbeat: "2026-12-31T02:53:37.292726Z"
- at: "2026-12-31T02:53:48.076906912Z"
  heartbeat: "2026-12-31T02:53:47.606457Z"
- at: "2026-12-31T02:53:58.400550883Z"
  heartbeat: "2026-12-31T02:53:57.940443Z"
- at: "2026-12-31T02:54:08.543963271Z"
  heartbeat: "2026-12-31T02:54:07.977923Z"
- at: "2026-12-31T02:54:18.877139958Z"
  heartbeat: "2026-12-31T02:54:18.125709Z"
- at: "2026-12-31T02:54:29.370951272Z"
  heartbeat: "2026-12-31T02:54:28.313441Z"
- at: "2026-12-31T02:54:36.436825581Z"
