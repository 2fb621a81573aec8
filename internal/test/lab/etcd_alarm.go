package lab

import "fmt"

// Alarm is etcd's name for a state in which the whole cluster refuses writes.
type Alarm string

// The alarms.
const (
	NoSpace Alarm = "NOSPACE"
	Corrupt Alarm = "CORRUPT"
)

// Raise raises an alarm in a member's name. Ending it needs a quorum.
func (e *Etcd) Raise(alarm Alarm, member *EtcdMember) (disarm func()) {
	e.lab.t.Helper()
	id := e.idOf(member)
	send := func(action string) {
		e.call("/v3/maintenance/alarm", fmt.Sprintf(`{"action": %q, "memberID": %q, "alarm": %q}`, action, id, alarm))
	}
	send("ACTIVATE")
	return func() { send("DEACTIVATE") }
}
