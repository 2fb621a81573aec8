// Package soak runs two replicas through a storm of faults, and compares what
// they said with etcd's history. The storm is a benchmark, so that only
// `make soak` runs it. The tests check the judge, and start nothing.
package soak
