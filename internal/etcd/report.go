package etcd

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

const (
	maxMetricsBytes = 16 << 20
	maxReportBytes  = 256 << 10 // of the lines that are parsed, or of a summary
)

// ErrNotEtcd means that something answered, but not as a member of etcd does.
var ErrNotEtcd = errors.New("the answer is not that of an etcd member")

var validID = regexp.MustCompile(`^[0-9a-f]{1,16}$`)

// Summary is what a relay tells of one member. Its JSON passes between releases, so keys are only ever added.
// With neither Report nor Silent, the member could not be asked.
type Summary struct {
	// ID is given even for a silent member, if the member list has it.
	ID     string  `json:"id,omitempty"`
	Report *Report `json:"report,omitempty"`
	// Silent says that the member was asked, and that the connection failed or timed out.
	Silent bool `json:"silent,omitempty"`
	// Check is a read through the quorum, apart from any alarm.
	Check  protocol.Answer `json:"check,omitzero"`
	Alarms []Alarm         `json:"alarms,omitempty"`
}

// Report is what a member says of itself and its peers.
type Report struct {
	ID        string `json:"id"` // in hexadecimal, as in etcd's logs
	HasLeader bool   `json:"has_leader"`
	Leads     bool   `json:"leads"`
	Learner   bool   `json:"learner"`
	// LearnerKnown is false where Learner may be false for a learner too.
	LearnerKnown bool `json:"learner_known"`
	// Committed and Applied are positions in the Raft log.
	Committed uint64 `json:"committed"`
	Applied   uint64 `json:"applied"`
	// Started, in Unix seconds, and LeaderChanges together name a term. The metrics do not have Raft's own number.
	Started       int64  `json:"started"`
	LeaderChanges uint64 `json:"leader_changes"`
	// CPUSeconds falls at a restart, even where no other counter does.
	CPUSeconds float64 `json:"cpu_seconds,omitempty"`
	// SlowSyncs counts the syncs of its log that took longer than an election time-out usually is. SyncSeconds is the time in all syncs.
	SlowSyncs   uint64  `json:"slow_syncs,omitempty"`
	SyncSeconds float64 `json:"sync_seconds,omitempty"`
	Peers       []Peer  `json:"peers"`
	// PeersExact is false where Peers may still hold removed members, as in the metrics of etcd before 3.6.
	PeersExact bool `json:"peers_exact"`

	// These come from comparing rounds.
	read    protocol.Outcome // one failure does not change it
	leadsOn bool             // it has led and finished its read in two rounds running
}

// Peer is another member, as the reporting one sees it.
type Peer struct {
	ID string `json:"id"`
	// Active says that a connection to it is open. That of a paused or unplugged peer can stay open for minutes.
	Active bool `json:"active"`
	// Received counts the bytes that came from it.
	Received float64 `json:"received"`
	// Sent grows for as long as the peer is a member, even a dead one. It is left out where the peers are exact.
	Sent float64 `json:"sent,omitempty"`
	// Instance and Learner come from the member list, which only a relay can read.
	Instance string `json:"instance,omitempty"`
	Learner  bool   `json:"learner,omitempty"`

	contact contact // from comparing two reports
}

// The metrics that a Report is made from.
const (
	metricID            = "etcd_server_id"
	metricHasLeader     = "etcd_server_has_leader"
	metricIsLeader      = "etcd_server_is_leader"
	metricIsLearner     = "etcd_server_is_learner"
	metricCommitted     = "etcd_server_proposals_committed_total"
	metricApplied       = "etcd_server_proposals_applied_total"
	metricLeaderChanges = "etcd_server_leader_changes_seen_total"
	metricStarted       = "process_start_time_seconds"
	metricCPU           = "process_cpu_seconds_total"
	metricStoreWrites   = "etcd_debugging_store_writes_total"
	metricSnapshots     = "etcd_snap_db_save_total_duration_seconds_count"
	metricSyncBuckets   = "etcd_disk_wal_fsync_duration_seconds_bucket"
	metricSyncSeconds   = "etcd_disk_wal_fsync_duration_seconds_sum"
	metricKnownPeers    = "etcd_network_known_peers"
	metricActivePeers   = "etcd_network_active_peers"
	metricReceivedBytes = "etcd_network_peer_received_bytes_total"
	metricSentBytes     = "etcd_network_peer_sent_bytes_total"
	metricSendFailures  = "etcd_network_peer_sent_failures_total"
	metricPeerProbes    = "etcd_network_peer_round_trip_time_seconds_count"
)

var wantedMetrics = []string{
	metricID, metricHasLeader, metricIsLeader, metricIsLearner, metricCommitted, metricApplied, metricLeaderChanges,
	metricStarted, metricCPU, metricKnownPeers, metricActivePeers, metricReceivedBytes, metricSentBytes, metricSendFailures, metricPeerProbes,
	metricStoreWrites, metricSnapshots, metricSyncBuckets, metricSyncSeconds,
}

// ReadMetrics makes a Report from a member's metrics in the text format. Any error but ErrNotEtcd is the reader's.
func ReadMetrics(body io.Reader) (*Report, error) {
	all, err := readSamples(body)
	if err != nil {
		return nil, err
	}
	value := func(metric string) float64 { return all[metric][""] }
	r := &Report{
		HasLeader: value(metricHasLeader) == 1, Leads: value(metricIsLeader) == 1, Learner: value(metricIsLearner) == 1,
		Committed: uint64(value(metricCommitted)), Applied: uint64(value(metricApplied)),
		Started: int64(value(metricStarted)), LeaderChanges: uint64(value(metricLeaderChanges)), CPUSeconds: value(metricCPU),
		PeersExact: all[metricKnownPeers] != nil,
	}
	if quick, known := all[metricSyncBuckets]["1.024"]; known {
		r.SlowSyncs, r.SyncSeconds = uint64(all[metricSyncBuckets]["+Inf"]-quick), value(metricSyncSeconds)
	}
	for id := range all[metricID] {
		r.ID = id
	}
	members, sent := all[metricKnownPeers], map[string]float64{}
	if !r.PeersExact {
		members = map[string]float64{}
		for _, metric := range []string{metricActivePeers, metricSentBytes, metricSendFailures, metricPeerProbes} {
			for id, count := range all[metric] {
				members[id], sent[id] = 1, sent[id]+count
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(members)) {
		if members[id] == 1 && id != r.ID && id != "0" { // etcd addresses its link heartbeats to 0
			r.Peers = append(r.Peers, Peer{ID: id, Active: all[metricActivePeers][id] > 0, Received: all[metricReceivedBytes][id], Sent: sent[id]})
		}
	}
	// Before 3.6, the gauge is set only as a process applies the log entry that added its member.
	// It has surely done that if it has applied the addition of every member, and was sent no snapshot in place of the log.
	appliedOwnAddition := int(all[metricStoreWrites]["create"]) > len(r.Peers) && value(metricSnapshots) == 0
	r.LearnerKnown = r.PeersExact || r.Learner || r.Leads || appliedOwnAddition
	if len(all[metricID]) != 1 || all[metricHasLeader] == nil || !r.valid() {
		return nil, ErrNotEtcd
	}
	return r, nil
}

// readSamples returns the wanted values by metric, and then by the member's ID, the action or the bucket in their labels, if they have one.
// It parses only their lines, which are a few dozen of some thousands.
func readSamples(body io.Reader) (map[string]map[string]float64, error) {
	var wanted bytes.Buffer
	limited := &io.LimitedReader{R: body, N: maxMetricsBytes}
	lines := bufio.NewScanner(limited)
	for lines.Scan() && wanted.Len() < maxReportBytes {
		line := lines.Bytes()
		if end := bytes.IndexAny(line, "{ "); end > 0 && slices.Contains(wantedMetrics, string(line[:end])) {
			wanted.Write(line)
			wanted.WriteByte('\n')
		}
	}
	if limited.N == 0 || wanted.Len() >= maxReportBytes || errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%w: it is too long", ErrNotEtcd)
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&wanted)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotEtcd, err)
	}
	all := map[string]map[string]float64{}
	for name, family := range families {
		all[name] = map[string]float64{}
		for _, sample := range family.GetMetric() {
			id := ""
			for _, label := range sample.GetLabel() {
				if slices.Contains([]string{"server_id", "Remote", "To", "From", "action", "le"}, label.GetName()) {
					id = label.GetValue()
				}
			}
			all[name][id] += sample.GetUntyped().GetValue()
		}
	}
	return all, nil
}

// maxPeers is far more than etcd can run with. It bounds the series that a false member could cause.
const maxPeers = 64

func (s Summary) valid() bool {
	unknown := func(alarm Alarm) bool { return alarm != AlarmUnknown && !slices.Contains(namedAlarms, alarm) }
	return (s.Report == nil || s.Report.valid()) && !slices.ContainsFunc(s.Alarms, unknown)
}

func (r *Report) valid() bool {
	return validID.MatchString(r.ID) && len(r.Peers) <= maxPeers &&
		!slices.ContainsFunc(r.Peers, func(p Peer) bool { return !validID.MatchString(p.ID) })
}

// knows reports whether the ID is the member's own or a peer's.
func (r *Report) knows(id string) bool {
	return r.ID == id || slices.ContainsFunc(r.Peers, func(p Peer) bool { return p.ID == id })
}

// followsLeader discounts a member that cannot read, and a learner, which goes on naming a leader that is long dead.
func (r *Report) followsLeader() bool {
	return r.HasLeader && !r.read.Failed() && (!r.Learner || r.reads())
}

// reads reports whether the member finishes a read through the quorum.
func (r *Report) reads() bool { return r.HasLeader && r.read == protocol.Passes }

// sameProcess tells one member at two addresses from two that share an ID, as those of separate default installs do.
func (r *Report) sameProcess(other *Report) bool {
	return r.ID == other.ID && max(r.Started-other.Started, other.Started-r.Started) <= 1
}

// continues reports whether a report is of the same process and term as an earlier one.
func (r *Report) continues(earlier *Report) bool {
	// Linux derives the start time from the wall clock, so a clock that is set moves it too.
	restarted := r.Started != earlier.Started && r.hasCounterBelow(earlier)
	return r.ID == earlier.ID && r.LeaderChanges == earlier.LeaderChanges && !restarted
}

func (r *Report) hasCounterBelow(earlier *Report) bool {
	if r.CPUSeconds < earlier.CPUSeconds || r.Committed < earlier.Committed || r.Applied < earlier.Applied {
		return true
	}
	return slices.ContainsFunc(r.Peers, func(p Peer) bool {
		return slices.ContainsFunc(earlier.Peers, func(was Peer) bool { return was.ID == p.ID && p.Received < was.Received })
	})
}

func (r *Report) term() string { return fmt.Sprintf("%s-%d-%d", r.ID, r.Started, r.LeaderChanges) }
