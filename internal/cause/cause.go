// Package cause decides why a leader changed. It does no I/O and reads no clock.
package cause

// Cause is why a term ended.
type Cause string

// The causes.
const (
	Unobserved Cause = "unobserved"
	Released   Cause = "released"
	OOMKilled  Cause = "oom_killed"
	Stopped    Cause = "stopped"
	NodeLost   Cause = "node_lost"
	APIOutage  Cause = "api_outage"
	Crashed    Cause = "crashed"
	Unknown    Cause = "unknown"
)

// All is every cause, in the order in which they are tried.
var All = []Cause{Unobserved, Released, OOMKilled, Stopped, NodeLost, APIOutage, Crashed, Unknown}
