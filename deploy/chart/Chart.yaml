apiVersion: v2
name: control-plane-exporter
description: Who leads the Kubernetes control plane, and where Prometheus can scrape it
type: application
version: 0.3.0
appVersion: 0.3.0
keywords: [prometheus, kube-scheduler, kube-controller-manager, etcd, leader-election]
