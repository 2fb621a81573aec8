apiVersion: v2
name: control-plane-exporter
description: Who leads the Kubernetes control plane, and where Prometheus can scrape it
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [prometheus, kube-scheduler, kube-controller-manager, etcd, leader-election]
