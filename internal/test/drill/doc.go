// Package drill puts the exporter's verdicts to the proof. It stages faults on real etcd members and
// API servers, asks whether a Node may stop, stops it, and tries to write. It knows the exporter only from outside.
//
// A seed picks etcd's leader, up to three faults, and the Node to ask about. The right answers follow from the staged state alone.
// Nodes and pods stay ready whatever happens, and heartbeats go through the balancer, so readiness never gives a fault away.
// On a busy machine an API server that should work can fail its own check. The drill then asks again, at most twice,
// but never after a yes that was not due. To try another build, name its folder in LAB_PATH.
package drill
