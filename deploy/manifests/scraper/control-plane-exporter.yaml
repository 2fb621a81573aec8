# Written by `make generate` from deploy/chart. Do not edit.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "control-plane-exporter-scraper"
  namespace: "monitoring"
  labels:
    app.kubernetes.io/component: scraper
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: "control-plane-exporter-scraper"
  namespace: "monitoring"
  labels:
    app.kubernetes.io/component: scraper
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
  annotations:
    kubernetes.io/service-account.name: control-plane-exporter-scraper
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "control-plane-exporter-scraper"
  labels:
    app.kubernetes.io/component: scraper
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
rules:
  - nonResourceURLs:
    - /metrics
    verbs:
    - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "control-plane-exporter-scraper"
  labels:
    app.kubernetes.io/component: scraper
    app.kubernetes.io/instance: control-plane-exporter
    app.kubernetes.io/name: control-plane-exporter
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "control-plane-exporter-scraper"
subjects:
  - kind: ServiceAccount
    name: "control-plane-exporter-scraper"
    namespace: "monitoring"
