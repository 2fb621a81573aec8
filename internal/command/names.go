package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

// nearestShown is how many names an error offers.
const nearestShown = 3

// unknownName is the error for a name that matches nothing. The hint says where all are listed.
func unknownName(kind, name string, known []string, hint string) error {
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	slices.SortStableFunc(known, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(name, a), levenshtein.ComputeDistance(name, b))
	})
	if len(known) == 0 {
		return fmt.Errorf("there is no %s %q; %s", kind, name, hint)
	}
	return fmt.Errorf("there is no %s %q; the nearest names are %s; %s", kind, name, strings.Join(known[:min(len(known), nearestShown)], ", "), hint)
}

func noSuchComponent(report status.Report, name string) error {
	var known []string
	for _, e := range report.Elections {
		known = append(known, e.Component)
	}
	for _, c := range report.Etcd {
		known = append(known, c.Component)
	}
	for _, t := range report.Targets {
		known = append(known, t.Component)
	}
	return unknownName("component", name, known, "an operator's is NAMESPACE/LOCK, and status --verbose lists them all")
}
