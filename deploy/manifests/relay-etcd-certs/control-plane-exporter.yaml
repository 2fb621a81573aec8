# Written by `make generate` from deploy/chart. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: control-plane-exporter
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: control-plane-exporter
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: control-plane-exporter-relay
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: control-plane-exporter
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [etcd.k0sproject.io]
    resources: [etcdmembers]
    verbs: [list]
  - nonResourceURLs: [/flagz]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: control-plane-exporter-relay
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - nonResourceURLs: [/metrics]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: control-plane-exporter
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: control-plane-exporter
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: control-plane-exporter-relay
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: control-plane-exporter-relay
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter-relay"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: control-plane-exporter
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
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
kind: Role
metadata:
  name: control-plane-exporter
  namespace: "default"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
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
  name: control-plane-exporter
  namespace: "kube-system"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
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
  name: control-plane-exporter-relay
  namespace: kube-system
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: control-plane-exporter
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: control-plane-exporter
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: control-plane-exporter
  namespace: "default"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: control-plane-exporter
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: control-plane-exporter
  namespace: "kube-system"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: control-plane-exporter
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter"
    namespace: "control-plane-exporter"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: control-plane-exporter-relay
  namespace: kube-system
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: control-plane-exporter-relay
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter-relay"
    namespace: "control-plane-exporter"
---
apiVersion: v1
kind: Service
metadata:
  name: control-plane-exporter
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
spec:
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
  name: control-plane-exporter-relay
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: relay
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-exporter
      app.kubernetes.io/instance: "control-plane-exporter"
      app.kubernetes.io/component: relay
  template:
    metadata:
      labels:
        app.kubernetes.io/name: control-plane-exporter
        app.kubernetes.io/instance: "control-plane-exporter"
        app.kubernetes.io/component: relay
    spec:
      serviceAccountName: control-plane-exporter-relay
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
        runAsUser: 0
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: relay
          image: "control-plane-exporter:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - relay
            - --web.listen-address=:10291
            - "--relay.pki-dir=/etc/kubernetes/pki"
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          ports:
            - name: https
              containerPort: 10291
          livenessProbe:
            httpGet: {path: /-/healthy, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /-/ready, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: pki-0, mountPath: "/etc/kubernetes/pki", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/ca.key", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/sa.key", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/apiserver.key", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/apiserver-kubelet-client.key", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/front-proxy-ca.key", readOnly: true}
            - {name: cover, subPath: cover, mountPath: "/etc/kubernetes/pki/front-proxy-client.key", readOnly: true}
      volumes:
        - name: pki-0
          hostPath: {path: "/etc/kubernetes/pki", type: Directory}
        # Any harmless file will do to cover a key.
        - name: cover
          downwardAPI:
            items:
              - path: cover
                fieldRef: {fieldPath: metadata.name}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: control-plane-exporter
  namespace: "control-plane-exporter"
  labels:
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/instance: "control-plane-exporter"
    app.kubernetes.io/component: exporter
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
    spec:
      serviceAccountName: "control-plane-exporter"
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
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
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: exporter
          image: "control-plane-exporter:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --sd.file=/var/lib/control-plane-exporter/targets.json
          ports:
            - name: http
              containerPort: 10290
          livenessProbe:
            httpGet: {path: /-/healthy, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 10m
              memory: 48Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /var/lib/control-plane-exporter
      volumes:
        - name: state
          emptyDir: {}
