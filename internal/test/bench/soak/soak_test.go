package soak

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func BenchmarkSoak(b *testing.B) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("SOAK_DURATION"), "20m"))
	if err != nil || length < 2*time.Minute {
		b.Fatal("SOAK_DURATION must be a duration of 2m or more")
	}
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("SOAK_SEED"), "1"), 10, 64)
	if err != nil {
		b.Fatal("SOAK_SEED must be a whole number")
	}
	c := startCluster(b)

	ctx, stop := context.WithCancel(b.Context())
	var observers sync.WaitGroup
	defer observers.Wait()
	defer stop()
	for _, r := range c.replicas {
		observers.Go(func() { r.observe(ctx) })
	}
	faults := c.storm(plan(c.lanes(), seed, length))
	lab.WaitFor(b, 3*lab.Timeout, "the replicas to agree with etcd after the storm", func() error {
		c.revive()
		return c.agreement()
	})
	stop()
	observers.Wait()
	c.record.catchUp(b)
	for _, r := range c.replicas {
		lab.WaitFor(b, 3*lab.Timeout, "every cause to be final", r.readCauses)
	}

	histories := c.record.histories()
	fmt.Printf("\nseed %d, %s, %d faults, %d writes by a tenant\n", seed, length, faults, c.tenants.writes.Load())
	if c.tenants.writes.Load() == 0 {
		b.Error("the tenant wrote nothing")
	}
	for _, component := range components {
		h := histories[component]
		fmt.Printf("%s: %d writes, %d handovers\n", component, len(h), h[len(h)-1].handovers)
	}
	for _, r := range c.replicas {
		j := judge(histories, c.targets(), r.looks)
		if r == c.replicas[0] { // a restart would hide a leak
			j.level(r.looks)
			j.rule("the same cause as the other replica").sameCauses(r.causes, c.replicas[1].causes)
		}
		j.report(b, r.name)
		if b.Failed() {
			b.Logf("the whole log of %s:\n%s", r.name, r.Log())
		}
	}
}

// report prints each rule's tally. A rule that was never put to the test fails too.
func (j *judgement) report(b *testing.B, replica string) {
	fmt.Printf("\n%s saw the Leases in %d of %d scrapes\n", replica, j.seeing, j.scrapes)
	for _, r := range j.rules {
		fmt.Printf("  %-38s %5d checks %5d broken  %s\n", r.name, r.checks, len(r.breaches), r.note)
	}
	for _, r := range j.rules {
		if r.checks == 0 {
			b.Errorf("%s: %q was never put to the test; run for longer", replica, r.name)
		}
		for _, breach := range r.breaches[:min(len(r.breaches), 5)] {
			b.Errorf("%s: %s: %s", replica, r.name, breach)
		}
	}
}
