cause: released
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
  at: "2026-12-26T08:31:36.29252657Z"
  heartbeat: "2026-12-26T08:31:31.524008Z"
  lock:
    acquireTime: "2026-12-26T08:31:20.414758Z"
    holderIdentity: cp2_0edc1475-2393-4643-a919-172f819368e5
    leaseDurationSeconds: 15
    leaseTransitions: 6
    renewTime: "2026-12-26T08:31:34.702589Z"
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
- at: "2026-12-26T08:31:37.447064713Z"
  lock:
    acquireTime: "2026-12-26T08:31:36.758711Z"
    holderIdentity: ""
    leaseDurationSeconds: 1
    leaseTransitions: 6
    renewTime: "2026-12-26T08:31:36.758711Z"
- at: "2026-12-26T08:31:41.08407908Z"
  pod:
    metadata: {}
    spec:
      containers: null
    status: {}
- at: "2026-12-26T08:31:42.183637498Z"
  heartbeat: "2026-12-26T08:31:41.880364Z"
- at: "2026-12-26T08:31:43.369703746Z"
  lock:
    acquireTime: "2026-12-26T08:31:43.020893Z"
    holderIdentity: cp3_c0f64b56-d0c7-4c72-96e3-9849bef5c14e
    leaseDurationSeconds: 15
    leaseTransitions: 7
    renewTime: "2026-12-26T08:31:43.020893Z"
- at: "2026-12-26T08:31:53.003208817Z"
  heartbeat: "2026-12-26T08:31:52.117799Z"
- at: "2026-12-26T08:32:01.590113979Z"
