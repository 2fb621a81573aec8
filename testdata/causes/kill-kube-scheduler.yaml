cause: crashed
observations:
- apiServer:
    metadata:
      uid: 33f252b1-60c6-4f56-9a5a-9f72b3dc5eab
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:24:05Z"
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
            startedAt: "2026-12-26T08:23:31Z"
      phase: Running
  at: "2026-12-26T08:30:42.934779493Z"
  heartbeat: "2026-12-26T08:30:40.693144Z"
  lock:
    acquireTime: "2026-12-26T08:30:28.846037Z"
    holderIdentity: cp2_4d5dadd8-1438-4156-a358-e604ebea4192
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-26T08:30:41.128847Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:25:03Z"
        lastTransitionTime: "2026-12-26T08:23:51Z"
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
      uid: 0357fffe-7c87-46c3-b3e0-ac53c7ca2420
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:29:27Z"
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
            startedAt: "2026-12-26T08:29:08Z"
      phase: Running
- at: "2026-12-26T08:30:44.11882103Z"
  lock:
    acquireTime: "2026-12-26T08:30:28.846037Z"
    holderIdentity: cp2_4d5dadd8-1438-4156-a358-e604ebea4192
    leaseDurationSeconds: 15
    leaseTransitions: 4
    renewTime: "2026-12-26T08:30:43.155510Z"
- at: "2026-12-26T08:30:46.564886384Z"
  pod:
    metadata:
      uid: 0357fffe-7c87-46c3-b3e0-ac53c7ca2420
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:30:45Z"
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
          terminated:
            containerID: containerd://86259dc1d39a57a8ddc98863059ccae0132c47d43c28906a68c5a3cc1003756d
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
      phase: Running
- at: "2026-12-26T08:30:47.783855001Z"
  pod:
    metadata:
      uid: 0357fffe-7c87-46c3-b3e0-ac53c7ca2420
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:30:45Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://86259dc1d39a57a8ddc98863059ccae0132c47d43c28906a68c5a3cc1003756d
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
        name: kube-scheduler
        ready: false
        restartCount: 0
        state:
          waiting:
            message: back-off 10s restarting failed container=kube-scheduler pod=kube-scheduler-cp2_kube-system(bb13a792eb35d0d93fcc7aff63f72260)
            reason: CrashLoopBackOff
      phase: Running
- at: "2026-12-26T08:30:51.296279678Z"
  heartbeat: "2026-12-26T08:30:50.842628Z"
- at: "2026-12-26T08:31:02.042890445Z"
  heartbeat: "2026-12-26T08:31:00.962298Z"
  node:
    metadata: {}
    spec: {}
    status:
      conditions:
      - lastHeartbeatTime: "2026-12-26T08:31:00Z"
        lastTransitionTime: "2026-12-26T08:23:51Z"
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
      uid: 0357fffe-7c87-46c3-b3e0-ac53c7ca2420
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:30:45Z"
        message: 'containers with unready status: [kube-scheduler]'
        reason: ContainersNotReady
        status: "False"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://86259dc1d39a57a8ddc98863059ccae0132c47d43c28906a68c5a3cc1003756d
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
        name: kube-scheduler
        ready: false
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:31:00Z"
      phase: Running
- at: "2026-12-26T08:31:07.755271248Z"
  lock:
    acquireTime: "2026-12-26T08:31:07.261639Z"
    holderIdentity: cp1_9bb7c274-9042-4a8e-b88d-3f3e31010197
    leaseDurationSeconds: 15
    leaseTransitions: 5
    renewTime: "2026-12-26T08:31:07.321956Z"
- at: "2026-12-26T08:31:12.240697291Z"
  heartbeat: "2026-12-26T08:31:11.319689Z"
- at: "2026-12-26T08:31:17.991886087Z"
  pod:
    metadata:
      uid: 0357fffe-7c87-46c3-b3e0-ac53c7ca2420
    spec:
      containers: null
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2026-12-26T08:31:17Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: ""
        imageID: ""
        lastState:
          terminated:
            containerID: containerd://86259dc1d39a57a8ddc98863059ccae0132c47d43c28906a68c5a3cc1003756d
            exitCode: 137
            finishedAt: "2026-12-26T08:30:43Z"
            reason: Error
            startedAt: "2026-12-26T08:29:08Z"
        name: kube-scheduler
        ready: true
        restartCount: 1
        state:
          running:
            startedAt: "2026-12-26T08:31:00Z"
      phase: Running
