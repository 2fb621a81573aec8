package etcd

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// Alarm is a state in which a cluster refuses writes, though it has a quorum.
type Alarm string

// The alarms.
const (
	AlarmNoSpace Alarm = "NOSPACE"
	AlarmCorrupt Alarm = "CORRUPT"
	// AlarmUnknown is one that etcd does not name.
	AlarmUnknown Alarm = "unknown"
)

// oldReadTimeout is how long etcd 3.4 tries its read. A failure that comes much sooner has not tried it.
const oldReadTimeout = time.Second

var namedAlarms = []Alarm{AlarmNoSpace, AlarmCorrupt}

// askHealth makes a read through the quorum. /health fails on an alarm before it reads, so each that it names is excluded in turn.
func askHealth(ctx context.Context, get protocol.Get, url string) (protocol.Answer, []Alarm) {
	var raised []Alarm
	for {
		started := time.Now()
		answer, body := protocol.Ask(ctx, get, excluding(url, raised))
		var health struct{ Health, Reason string }
		if answer.Outcome != protocol.Fails || json.Unmarshal(body, &health) != nil {
			return answer, raised
		}
		name, isAlarm := strings.CutPrefix(health.Reason, "ALARM ")
		switch alarm := Alarm(name); {
		case health.Reason == "" && time.Since(started) < oldReadTimeout*9/10:
			return findUnnamedAlarm(ctx, get, url, answer)
		case !isAlarm:
			return answer, raised
		case !slices.Contains(namedAlarms, alarm):
			return unread(answer), append(raised, AlarmUnknown)
		case slices.Contains(raised, alarm): // older releases exclude it only for the first member that has raised it
			return unread(answer), raised
		default:
			raised = append(raised, alarm)
		}
	}
}

// findUnnamedAlarm is for etcd 3.4, which gives no reason. The exclusion that lets the check pass names the alarm.
func findUnnamedAlarm(ctx context.Context, get protocol.Get, url string, failure protocol.Answer) (protocol.Answer, []Alarm) {
	for _, alarms := range [][]Alarm{{AlarmNoSpace}, {AlarmCorrupt}, namedAlarms} {
		if answer, _ := protocol.Ask(ctx, get, excluding(url, alarms)); answer.Outcome == protocol.Passes {
			return answer, alarms
		}
	}
	return unread(failure), []Alarm{AlarmUnknown}
}

// unread is the answer of a check that an alarm has kept from reading. That says nothing of the quorum.
func unread(answer protocol.Answer) protocol.Answer {
	answer.Outcome = protocol.Declined
	return answer
}

func excluding(url string, alarms []Alarm) string {
	separator := "?"
	for _, alarm := range alarms {
		url += separator + "exclude=" + string(alarm)
		separator = "&"
	}
	return url
}
