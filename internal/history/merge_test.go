package history

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func inMemory() *Store { return NewStore(nil, Options{}, nil, slog.New(slog.DiscardHandler)) }

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

// ranFor has a store run from one minute to another, and see the API in the given pairs of minutes.
func (s *Store) ranFor(from, to int, seen ...int) *Store {
	s.Set(Inputs{Now: minute(from)})
	in := Inputs{Now: minute(to)}
	for i := 0; i < len(seen); i += 2 {
		in.Seen = append(in.Seen, kube.Span{From: minute(seen[i]), To: minute(seen[i+1])})
	}
	s.Set(in)
	return s
}

func (s *Store) take(t *testing.T, other *Store) {
	t.Helper()
	if err := s.merge(bytes.NewReader(other.configMapContent()), true, func(entry) {}); err != nil {
		t.Fatal(err)
	}
}

func spell(outages []Outage) string {
	var all []string
	for _, o := range outages {
		end := ""
		if !o.End.IsZero() {
			end = fmt.Sprint(o.End.Sub(noon).Minutes())
		}
		all = append(all, fmt.Sprint(o.Kind, o.Component, " ", o.Start.Sub(noon).Minutes(), "-", end))
	}
	return strings.Join(all, ", ")
}

func TestATimeIsMissingOnlyIfNoReplicaSawIt(t *testing.T) {
	first, second := inMemory().ranFor(0, 10, 0, 2, 6, 10), inMemory().ranFor(3, 5, 3, 5)
	last := inMemory().ranFor(20, 30, 20, 28)
	last.Set(Inputs{Now: minute(30), Outages: []Outage{{Kind: NoQuorum, Component: "etcd", Start: minute(28)}}})
	if !second.coverage.refutes(first.coverage) || first.coverage.refutes(first.coverage) {
		t.Error("a replica must write if, and only if, it saw what another did not")
	}
	last.take(t, first)
	last.take(t, second)
	record := last.Record(Query{}, minute(31), nil)
	if want := "blind 28-, no_quorumetcd 28-, unobserved 10-20, blind 5-6, blind 2-3"; spell(record.Outages) != want || !record.Since.Equal(noon) {
		t.Errorf("got %s since %s, want %s", spell(record.Outages), record.Since, want)
	}
	if got := last.Record(Query{Since: minute(15)}, minute(31), nil).Outages; len(got) != 3 {
		t.Errorf("since minute 15, got %s", spell(got))
	}
}

func TestReplicasPickTheSameVersion(t *testing.T) {
	version := func(cause Cause, final bool, late time.Duration) Handover {
		h := handover("a", 1)
		h.Cause, h.Final, h.Time = cause, final, h.Time.Add(late)
		return h
	}
	worstFirst := []Handover{
		version(Unobserved, true, -time.Hour), version(Crashed, false, 0), version(Unknown, true, 0), version(Crashed, true, time.Second), version(Crashed, true, 0),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		known := worstFirst[:1+random.IntN(len(worstFirst))]
		s := inMemory()
		for _, i := range random.Perm(len(known)) {
			replica := inMemory()
			replica.add(known[i])
			s.take(t, replica)
		}
		got, want := s.all("a"), known[len(known)-1]
		if len(got) != 1 || compareVersions(got[0], want) != 0 || got[0].Cause != want.Cause {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestAHandoverThatAnotherReplicaDecidedFirstIsStillCounted(t *testing.T) {
	s, other, provisional := inMemory(), inMemory(), handover("a", 1)
	provisional.Final = false
	s.add(provisional)
	other.add(handover("a", 1))
	s.take(t, other)
	s.add(handover("a", 1))
	if _, counts := s.latest(); counts[Released] != 1 {
		t.Errorf("got %v", counts)
	}
}

func TestAProvisionalHandoverOfADeadExporterBecomesFinal(t *testing.T) {
	s, dead, provisional := inMemory(), inMemory(), handover("a", 1)
	provisional.Final = false
	dead.add(provisional)
	s.take(t, dead)
	missed := handover("a", 1)
	missed.Cause = Unobserved
	for _, n := range []int{2, 10} {
		s.Set(Inputs{Now: minute(n), Missed: []Handover{missed}})
		if got := s.all("a"); got[0].Final != (n == 10) || got[0].Cause != provisional.Cause {
			t.Errorf("in minute %d, got %+v", n, got)
		}
	}
}

func TestTheConfigMapIsBoundedAndSaysWhatItDropped(t *testing.T) {
	s := inMemory().ranFor(0, 9000, 0, 9000)
	var in Inputs
	for n := range 3000 {
		name := fmt.Sprint("team-", n, "/lock")
		in.Handovers = append(in.Handovers, handover("busy/lock", 6000+n), handover(name, 3000+n))
		in.Terms = append(in.Terms, Term{Component: name, Identity: strings.Repeat("x", 200)})
	}
	for n := range 300 {
		in.Handovers = append(in.Handovers, handover("etcd", n))
	}
	in.Terms = append(in.Terms, Term{Component: "etcd", Identity: "cp1"}, Term{Component: "busy/lock", Identity: "a", Election: true})
	s.Set(in)
	next := inMemory()
	next.take(t, s)
	busy := next.Record(Query{Component: "busy/lock"}, minute(9000), nil)
	if size := len(s.configMapContent()); size > 256<<10 || len(next.all("etcd")) != 300 || next.Snapshot().Recent["etcd"].Restored.Identity != "cp1" {
		t.Errorf("it has %d bytes, with %d of etcd's handovers", size, len(next.all("etcd")))
	}
	if len(busy.Handovers) != 1 || !busy.Since.Equal(minute(8998)) {
		t.Errorf("the busy lock's record is %+v", busy)
	}
}

func TestFirstConfigMapFormatOpensWhole(t *testing.T) {
	var saved corev1.ConfigMap
	if err := yaml.UnmarshalStrict(read(t, "../../testdata/history/configmap-v1.yaml"), &saved); err != nil {
		t.Fatal(err)
	}
	s := inMemory()
	if err := s.merge(strings.NewReader(saved.Data[configMapKey]), true, func(entry) {}); err != nil || s.damaged > 0 {
		t.Fatalf("%d lines are damaged: %v", s.damaged, err)
	}
	if diff := cmp.Diff(saved.Data[configMapKey], string(s.configMapContent())); diff != "" {
		t.Error(diff)
	}
	record := s.ranFor(30, 31, 30, 31).Record(Query{}, minute(31), nil)
	if want := "unobserved 20-30, blind 5-6, no_quorumetcd 5-6"; spell(record.Outages) != want || len(record.Handovers) != 2 {
		t.Errorf("got %s and %+v", spell(record.Outages), record.Handovers)
	}
}

func TestNewHandoversWinOverOldOnesOfDeletedLocks(t *testing.T) {
	s, in := inMemory(), Inputs{Now: minute(50000), Existing: map[string]bool{}}
	for n := range maxHandovers {
		in.Handovers = append(in.Handovers, handover(fmt.Sprint("gone-", n, "/lock"), n))
	}
	s.Set(in)
	in.Handovers = nil
	for n := range 600 {
		name := fmt.Sprint("live-", n%200, "/lock")
		in.Handovers, in.Existing[name] = append(in.Handovers, handover(name, 49000+n)), true
	}
	s.Set(in)
	if got := s.Record(Query{Since: minute(49000)}, in.Now, nil).Handovers; len(got) != 600 || len(s.all("")) != maxHandovers {
		t.Errorf("%d of 600 were kept, and %d in all", len(got), len(s.all("")))
	}
}

func TestOddLinesCostOnlyThemselves(t *testing.T) {
	path := fileWith(t, bytes.Join([][]byte{
		read(t, sample), make([]byte, 5*maxLineBytes),
		[]byte(`{"handover":{"component":"a","time":"2999-01-01T00:00:00+24:00","term":"future","final":true}}`),
		[]byte(`{"spans":{"kind":"ran","times":[["2999-01-01T00:00:00Z","2999-01-02T00:00:00Z"]]}}`),
	}, []byte("\n")))
	s := run(path, func(s *Store) { s.add(handover("a", 1)) })
	recent, _ := s.latest()
	if len(s.all("")) != 4 || len(recent) != 1 || recent[0].Term != "1" || s.Snapshot().Damaged != 1 || s.Record(Query{}, time.Now(), nil).Since.After(time.Now()) {
		t.Errorf("got %+v, of which %+v are recent", s.all(""), recent)
	}
	if got := run(path, nil).all(""); len(got) != 4 {
		t.Errorf("after a restart, got %+v", got)
	}
}

func TestAFileThatIsEmptiedIsWrittenAnew(t *testing.T) {
	path := fileWith(t, read(t, sample))
	s := NewStore(nil, Options{File: path}, nil, slog.New(slog.DiscardHandler))
	if err := s.file.sync(); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	s.add(handover("a", 1))
	if err := s.file.sync(); err != nil {
		t.Fatal(err)
	}
	if got := run(path, nil).all(""); len(got) != 3 {
		t.Errorf("got %+v", got)
	}
}
