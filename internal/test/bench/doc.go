// Package bench measures the exporter on a real API server, beside
// kube-state-metrics. It holds only benchmarks: see docs/performance.md.
package bench
