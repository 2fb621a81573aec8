package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func handover(component string, n int) Handover {
	return Handover{Component: component, Time: noon.Add(time.Duration(n) * time.Minute), From: "a\n", To: "<b>", Cause: Released, Final: true, Term: strconv.Itoa(n)}
}

// run is one run of the exporter: it reads the file, does something, and stops.
func run(path string, during func(*Store)) *Store {
	loaded := reader.NewSignal()
	s := NewStore(nil, Options{File: path}, loaded, slog.New(slog.DiscardHandler))
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	<-loaded
	if during != nil {
		during(s)
	}
	stop()
	running.Wait()
	return s
}

func (s *Store) add(h Handover) { s.Set(Inputs{Handovers: []Handover{h}}) }

func (s *Store) all(name string) []Handover {
	return s.Record(Query{Component: name}, time.Now(), nil).Handovers
}

// latest is of the component a.
func (s *Store) latest() ([]Handover, map[Cause]int64) {
	recent := s.Snapshot().Recent["a"]
	return recent.Handovers, recent.Causes
}

func fileWith(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

const sample = "../../testdata/history/v1.jsonl"

func TestFirstFormatOpensWhole(t *testing.T) {
	path := fileWith(t, read(t, sample))
	for range 2 { // as it was written, and as this release writes it again
		s := run(path, nil)
		want := []Handover{{
			Component: "shop/lock", Time: noon.Add(-8 * time.Hour), From: "shop-0", To: "shop-1", Cause: Unobserved, Final: true, Term: "v81723",
			Evidence: "The lock changed hands while no exporter ran.",
		}, {
			Component: "kube-scheduler", Time: time.Date(2026, 3, 4, 3, 12, 45, 5e8, time.UTC), From: "cp1", To: "cp2", GapSeconds: new(16.25),
			Cause: OOMKilled, Final: true, Term: "1772593965-5b1c09e2",
			Evidence: "Container kube-scheduler of pod kube-system/kube-scheduler-cp1 ended with exit code 137 (OOMKilled) at 03:12:30 UTC.",
		}}
		if diff := cmp.Diff(want, s.all(""), cmpopts.IgnoreFields(Handover{}, "Recorded")); diff != "" {
			t.Error(diff)
		}
		wantTerm := Term{"kube-scheduler", "cp2", "cp2_10979c70-0c12-4229-9da2-77bdf5fb9021", time.Date(2026, 3, 4, 3, 12, 45, 49e7, time.UTC), 5, false, false}
		if saved := s.Snapshot().Recent["kube-scheduler"].Restored; !cmp.Equal(saved, wantTerm) {
			t.Errorf("got %+v", saved)
		}
	}
}

func TestTornWriteCostsOnlyThatEntry(t *testing.T) {
	whole := read(t, sample)
	for size := 0; size < len(whole); size += 13 {
		path := fileWith(t, whole[:size])
		complete := bytes.Count(whole[:bytes.LastIndexByte(whole[:size+1], '\n')+1], []byte(`{"handover"`))
		run(path, func(s *Store) { s.add(handover("new", 1)) })
		if got := run(path, nil).all(""); len(got) != complete+1 || got[0].From != "a\n" {
			t.Fatalf("cut at %d: want %d old handovers and the new one, got %+v", size, complete, got)
		}
	}
}

func TestFileThatIsNotOursIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		`{"format":"control-plane-exporter history","version":2}` + "\nwho knows": "format version 2",
		"elections: {}\n":          "not a history",
		strings.Repeat("x", 10000): "not a history",
	} {
		path := fileWith(t, []byte(content))
		s := run(path, func(s *Store) { s.add(handover("a", 1)) })
		list, counts := s.latest()
		if err := s.Snapshot().Sources[0].Err; !strings.Contains(fmt.Sprint(err), want) || string(read(t, path)) != content || len(list) != 1 || counts[Released] != 1 {
			t.Errorf("%.60q: got %v, %v and %v", content, err, list, counts)
		}
	}
}

func TestFailedWritesAreMadeUpFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "history")
		s := NewStore(nil, Options{File: path}, nil, slog.New(slog.DiscardHandler))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go s.Run(ctx)
		put := func(n int) error {
			s.add(handover("a", n))
			time.Sleep(time.Second)
			return s.Snapshot().Sources[0].Err
		}
		if err := errors.Join(put(1), os.Remove(path), os.Mkdir(path, 0o700)); err != nil {
			t.Fatal(err)
		}
		if err := put(2); !strings.Contains(fmt.Sprint(err), "not a regular file") {
			t.Errorf("with a folder in its place, got %v", err)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		if got := run(fileWith(t, read(t, path)), nil).all("a"); len(got) != 2 || s.Snapshot().Sources[0].Err != nil {
			t.Errorf("got %+v, %v", got, s.Snapshot().Sources[0].Err)
		}
	})
}

func TestOnlyTheFinalCauseIsCounted(t *testing.T) {
	path := fileWith(t, nil)
	provisional := handover("a", 1)
	provisional.Cause, provisional.Final = Unknown, false
	s := run(path, func(s *Store) {
		for _, h := range []Handover{provisional, handover("a", 2), handover("a", 1), handover("a", 1), provisional} {
			s.add(h)
		}
		provisional.Term = "3"
		s.add(provisional)
	})
	if list, counts := s.latest(); len(list) != 3 || !cmp.Equal(counts, map[Cause]int64{Released: 2}) {
		t.Errorf("got %+v and %v", list, counts)
	}
	if list, counts := run(path, nil).latest(); len(list) != 3 || list[0].Term != "2" || counts != nil {
		t.Errorf("after a restart, got %+v and %v", list, counts)
	}
}

func TestBusyLockPushesOutOnlyItsOwn(t *testing.T) {
	path := fileWith(t, nil)
	run(path, func(s *Store) {
		s.add(handover("quiet/lock", 0))
		for n := range 6000 {
			s.add(handover("kube-scheduler", n))
		}
		for n := range maxHandovers {
			s.add(handover("busy/lock", 6000+n))
		}
	})
	s := run(path, nil)
	for name, want := range map[string]int{"": maxHandovers, "kube-scheduler": 6000, "quiet/lock": 1} {
		if got := len(s.all(name)); got != want {
			t.Errorf("%q has %d handovers, want %d", name, got, want)
		}
	}
	if lines := bytes.Count(read(t, path), []byte("\n")); lines != maxHandovers+1 {
		t.Errorf("the file has %d lines", lines)
	}
}
