// Package soak runs two replicas through a storm of faults, and compares what
// they said with etcd's history. The storm is a benchmark, so that only
// `make soak` runs it. The tests check the judge, and start nothing.
//
// A busy machine widens the span in which a write may have happened, so it cannot make a true answer look false.
// One replica is never restarted, so that a leak would show. The soak fails if a rule is broken, or never put to the test:
//
//   - When a replica says "no leader", that was true at some time in the last 10 s.
//   - A leader that it shows led within the last lease duration plus 10 s.
//   - It says neither while it cannot read the Leases, and it names a steady leader while it can.
//   - It misses no handover, and counts none twice.
//   - Both replicas give a handover the same cause, unless one says unknown, api_outage or unobserved.
//   - Its list of targets is never short or empty, and /sd gives no 503 after its first list.
//   - No liveness check fails.
//   - Its goroutines and memory rise by under 10% from the second quarter of the run to the last.
package soak
