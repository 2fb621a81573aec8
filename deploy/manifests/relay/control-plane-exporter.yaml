# Written by `make generate` from deploy/chart. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: control-plane-exporter
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
value: 1000000
description: Makes room for control-plane-exporter when a Node is lost and the others are full.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "control-plane-exporter"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "control-plane-exporter-relay"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "control-plane-exporter-history"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
    - watch
  - apiGroups:
    - etcd.k0sproject.io
    resources:
    - etcdmembers
    verbs:
    - list
  - nonResourceURLs:
    - /flagz
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - deployments
    - replicasets
    - statefulsets
    - daemonsets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - jobs
    verbs:
    - get
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "control-plane-exporter-relay"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
    - watch
  - nonResourceURLs:
    - /metrics
    verbs:
    - get
  - apiGroups:
    - authentication.k8s.io
    resources:
    - tokenreviews
    verbs:
    - create
  - apiGroups:
    - authorization.k8s.io
    resources:
    - subjectaccessreviews
    verbs:
    - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "control-plane-exporter"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "control-plane-exporter-relay"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "control-plane-exporter-relay"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter-relay"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "control-plane-exporter"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - control-plane-exporter-history
    resources:
    - configmaps
    verbs:
    - get
    - list
    - watch
    - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "control-plane-exporter"
  namespace: "default"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - ""
    resourceNames:
    - kubernetes
    resources:
    - endpoints
    verbs:
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "control-plane-exporter"
  namespace: "kube-system"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - kube-scheduler
    - kube-controller-manager
    - cloud-controller-manager
    - cluster-autoscaler
    resources:
    - endpoints
    - configmaps
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - kubeadm-config
    resources:
    - configmaps
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - etcd-metrics
    resources:
    - endpoints
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - cluster-autoscaler-status
    resources:
    - configmaps
    verbs:
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "control-plane-exporter-relay"
  namespace: "kube-system"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "control-plane-exporter"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "control-plane-exporter"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "control-plane-exporter"
  namespace: "default"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "control-plane-exporter"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "control-plane-exporter"
  namespace: "kube-system"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "control-plane-exporter"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "control-plane-exporter-relay"
  namespace: "kube-system"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "control-plane-exporter-relay"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter-relay"
    namespace: "control-plane-exporter"
---
apiVersion: v1
kind: Service
metadata:
  name: "control-plane-exporter"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
  ports:
    - name: http
      port: 10290
      targetPort: http
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: "control-plane-exporter-relay"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: relay
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-exporter
      app.kubernetes.io/instance: "control-plane-exporter"
      app.kubernetes.io/component: relay
  template:
    metadata:
      labels:
        app.kubernetes.io/component: relay
        app.kubernetes.io/instance: control-plane-exporter
        app.kubernetes.io/name: control-plane-exporter
        app.kubernetes.io/version: 0.3.0
    spec:
      serviceAccountName: "control-plane-exporter-relay"
      hostNetwork: true
      tolerations:
      - operator: Exists
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
              - matchExpressions:
                  - {key: node-role.kubernetes.io/controlplane, operator: Exists}
              - matchExpressions:
                  - {key: node-role.kubernetes.io/etcd, operator: Exists}
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: relay
          args:
            - relay
            - --web.listen-address=:10291
            - --relay.state-file=/var/lib/control-plane-exporter/relay.json
          ports:
            - name: https
              containerPort: 10291
          image: "control-plane-exporter:0.3.0"
          imagePullPolicy: IfNotPresent
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: spec.nodeName
            - name: GOMEMLIMIT
              value: 102MiB
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 10m
              memory: 32Mi
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: https
              scheme: HTTPS
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /-/ready
              port: https
              scheme: HTTPS
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: relay-state, mountPath: /var/lib/control-plane-exporter}
      volumes:
        - {name: relay-state, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "control-plane-exporter"
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/component: exporter
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-exporter
      app.kubernetes.io/instance: "control-plane-exporter"
      app.kubernetes.io/component: exporter
  template:
    metadata:
      labels:
        app.kubernetes.io/component: exporter
        app.kubernetes.io/instance: control-plane-exporter
        app.kubernetes.io/name: control-plane-exporter
        app.kubernetes.io/version: 0.3.0
    spec:
      serviceAccountName: "control-plane-exporter"
      priorityClassName: control-plane-exporter
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
        tolerationSeconds: 15
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
        tolerationSeconds: 15
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: control-plane-exporter
                    app.kubernetes.io/instance: "control-plane-exporter"
                    app.kubernetes.io/component: exporter
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: exporter
          args:
            - serve
            - --sd.file=/var/lib/control-plane-exporter/targets.json
            - --history.file=/var/lib/control-plane-exporter/history.jsonl
            - --history.configmap=control-plane-exporter/control-plane-exporter-history
          ports:
            - name: http
              containerPort: 10290
          image: "control-plane-exporter:0.3.0"
          imagePullPolicy: IfNotPresent
          env:
            - name: GOMEMLIMIT
              value: 204MiB
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 64Mi
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: http
              scheme: HTTP
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /-/ready
              port: http
              scheme: HTTP
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: state, mountPath: /var/lib/control-plane-exporter}
      volumes:
        - name: state
          emptyDir: {}
