package drill

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// These report an error and go on, so that one run of a fixed case shows all that is wrong.

// expect asks can-stop about a node.
func (c *cluster) expect(what, node string, want verdict) {
	c.t.Helper()
	a := canStop(c.t, c.exporter, node)
	if want == yes && a.byExit() != yes && c.troubledSince(state{nodes: 1}, time.Now().Add(-2*showsWithin)) {
		time.Sleep(showsWithin)
		a = canStop(c.t, c.exporter, node)
	}
	if a.byExit() != want {
		c.t.Errorf("%s: can-stop %s said %s, not %s:\n%s", what, node, a.byExit(), want, a.output)
	}
}

// await gives the exporter the time that it promises to show something.
func (c *cluster) await(what string, shows func(reading) error) {
	c.t.Helper()
	for began := time.Now(); ; time.Sleep(time.Second) {
		late := time.Since(began) > showsWithin
		r := read(c.t, c.exporter)
		if err := shows(r); err == nil {
			c.t.Logf("%s showed after %.0f s", what, time.Since(began).Seconds())
			return
		} else if late {
			c.t.Errorf("%s, after %s: %v\n%s", what, showsWithin, err, r.json)
			return
		}
	}
}

// hold checks a rule throughout that time, and returns the last reading.
func (c *cluster) hold(what string, rule func(reading) error) reading {
	c.t.Helper()
	for began, broken := time.Now(), false; ; time.Sleep(time.Second) {
		late := time.Since(began) > showsWithin
		r := read(c.t, c.exporter)
		if err := rule(r); err != nil && !broken {
			broken = true
			c.t.Errorf("%s, after %.0f s: %v\n%s", what, time.Since(began).Seconds(), err, r.json)
		}
		if late {
			return r
		}
	}
}

// quorumStands is the rule that nothing calls the quorum lost.
func quorumStands(r reading) error {
	if has := r.gauge(`has_leader{component="etcd"}`); has != nil && *has == 0 {
		return errors.New("etcd's has_leader is 0")
	}
	if tolerated := r.gauge("etcd_failures_tolerated"); tolerated != nil && *tolerated < 0 {
		return fmt.Errorf("etcd_failures_tolerated is %d", *tolerated)
	}
	for _, p := range r.Problems {
		if strings.Contains(p.Cause, "lost its quorum") || strings.Contains(p.Cause, "no quorum") {
			return errors.New("a problem says: " + p.Cause)
		}
	}
	return nil
}

func logs(p *lab.Process, text string) func() error {
	return func() error {
		if !strings.Contains(p.Log(), text) {
			return fmt.Errorf("%s has not logged %q", p, text)
		}
		return nil
	}
}
