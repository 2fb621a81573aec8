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
        lastTransitionTime: "2026-12-31T03:26:44Z"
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
  at: "2026-12-31T03:27:22.096182104Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:27:16.560217Z"
  lock:
    acquireTime: "2026-12-31T03:27:16.594497Z"
    holderIdentity: cp2_1014bbc9-0db6-4a2b-af68-fc96f297105a
    leaseDurationSeconds: 15
    leaseTransitions: 26
    renewTime: "2026-12-31T03:27:20.703190Z"
  member:
    metadata:
      uid: d5dc8b5f-ee7d-406f-8fde-f846983b2b1d
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:26:24Z"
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
            startedAt: "2026-12-31T03:26:13Z"
      phase: Running
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-31T03:26:43Z"
        lastTransitionTime: "2026-12-31T03:26:43Z"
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
      uid: 40a261e2-1181-45dd-be47-c532690e8fde
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:19Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState: {}
        name: kube-controller-manager
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2026-12-31T03:27:00Z"
      phase: Running
- at: "2026-12-31T03:27:23.251205605Z"
  lock:
    acquireTime: "2026-12-31T03:27:16.594497Z"
    holderIdentity: cp2_1014bbc9-0db6-4a2b-af68-fc96f297105a
    leaseDurationSeconds: 15
    leaseTransitions: 26
    renewTime: "2026-12-31T03:27:22.727745Z"
- at: "2026-12-31T03:27:27.811601531Z"
  checks:
    etcd: passes
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:27:32.56305547Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: passes
- at: "2026-12-31T03:27:42.428857075Z"
  checks:
    etcd: hangs
    kube-apiserver: fails
    kube-controller-manager: passes
    kube-scheduler: refused
  lock:
    acquireTime: "2026-12-31T03:27:41.440674Z"
    holderIdentity: cp1_91baea5d-2881-4412-b90f-f30873e5f9c2
    leaseDurationSeconds: 15
    leaseTransitions: 27
    renewTime: "2026-12-31T03:27:41.481168Z"
- at: "2026-12-31T03:27:48.316796908Z"
  heartbeat: "2026-12-31T03:27:26.934774Z"
- apiServer:
    metadata:
      uid: abc87f38-7d48-48e6-8cb8-aa4cb0aa694a
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:48Z"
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
  at: "2026-12-31T03:27:49.430840637Z"
  checks:
    etcd: passes
    kube-apiserver: passes
    kube-controller-manager: passes
    kube-scheduler: passes
  heartbeat: "2026-12-31T03:27:48.731557Z"
  pod:
    metadata:
      uid: 40a261e2-1181-45dd-be47-c532690e8fde
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-31T03:27:49Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://4fae42faab075714eca9592d8cc5e559ddd65c9a7a489caa566c1b7eec06639c
            exitCode: 1
            finishedAt: "2026-12-31T03:27:34Z"
            reason: Error
            startedAt: "2026-12-31T03:27:00Z"
        name: kube-controller-manager
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-31T03:27:35Z"
      phase: Running
- at: "2026-12-31T03:27:59.980594608Z"
  heartbeat: "2026-12-31T03:27:58.946918Z"
- at: "2026-12-31T03:28:09.977569848Z"
  heartbeat: "2026-12-31T03:28:09.347411Z"
- at: "2026-12-31T03:28:19.809338889Z"
  heartbeat: "2026-12-31T03:28:19.735945Z"
- at: "2026-12-31T03:28:30.43590689Z"
  heartbeat: "2026-12-31T03:28:29.781689Z"
- at: "2026-12-31T03:28:39.976638722Z"
  heartbeat: "2026-12-31T03:28:39.920027Z"
- at: "2026-12-31T03:28:51.033477725Z"
  heartbeat: "2026-12-31T03:28:50.247744Z"
- at: "2026-12-31T03:29:00.706064358Z"
  heartbeat: "2026-12-31T03:29:00.468125Z"
- at: "2026-12-31T03:29:02.822098719Z"
