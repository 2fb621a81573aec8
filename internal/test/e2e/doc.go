// Package e2e tests the built exporter from outside, against real etcd, Kubernetes and Prometheus.
package e2e
