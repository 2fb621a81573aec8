package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// target is some of a target's facts: job, instance, url, or a meta label by its last word. Those left out are free.
type target map[string]string

func (want target) matches(got lab.Target) bool {
	plain := target{"job": got.Labels["job"], "instance": got.Labels["instance"], "url": got.URL()}
	for key, value := range want {
		have, ok := plain[key]
		if !ok {
			have = got.Meta(key)
		}
		if have != value {
			return false
		}
	}
	return true
}

// sameTargets checks that got and want pair off, in any order.
func sameTargets(got []lab.Target, want []target) error {
	rest := slices.Clone(got)
	for _, w := range want {
		i := slices.IndexFunc(rest, w.matches)
		if i < 0 {
			return fmt.Errorf("no target matches %v among:%s", w, describe(got))
		}
		rest = slices.Delete(rest, i, i+1)
	}
	if len(rest) > 0 {
		return fmt.Errorf("unexpected targets:%s", describe(rest))
	}
	return nil
}

func describe(targets []lab.Target) (text string) {
	for _, t := range targets {
		text += fmt.Sprintf("\n  %s %s %s route=%s auth=%s problem=%s",
			t.Labels["job"], t.Labels["instance"], t.URL(), t.Meta("route"), t.Meta("auth"), t.Meta("problem"))
	}
	return text
}

// waitTargets waits until /sd with the query lists exactly these targets.
func waitTargets(t *testing.T, exporter *lab.Exporter, query string, want ...target) []lab.Target {
	t.Helper()
	var got []lab.Target
	lab.Wait(t, "/sd"+query, func() (err error) {
		if got, err = exporter.Targets(query); err != nil {
			return err
		}
		return sameTargets(got, want)
	})
	return got
}
