// Package drill puts the exporter's verdicts to the proof. It stages faults on real etcd members and
// API servers, asks whether a Node may stop, stops it, and tries to write. It knows the exporter only from outside.
package drill
