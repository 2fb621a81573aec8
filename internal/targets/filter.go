package targets

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// Filter selects targets, as the parameters of /sd do.
type Filter struct {
	Components []string // empty for component.Default
	Auths      []string // empty for all
	Routes     []string // empty for all
}

// parseFilter reads a query. The operators are the further components that it may name.
func parseFilter(rawQuery string, operators []string) (Filter, error) {
	const valid = "the valid parameters are component, auth and route"
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return Filter{}, fmt.Errorf("%w; %s", err, valid)
	}
	var f Filter
	fields := map[string]*[]string{"component": &f.Components, "auth": &f.Auths, "route": &f.Routes}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		field, ok := fields[name]
		if !ok {
			return Filter{}, fmt.Errorf("unknown parameter %q; %s", name, valid)
		}
		for _, list := range query[name] {
			if slices.Contains(operators, list) { // the user's name for a lock may hold a comma
				*field = append(*field, list)
				continue
			}
			for value := range strings.SplitSeq(list, ",") {
				*field = append(*field, strings.TrimSpace(value))
			}
		}
	}
	return f, nil
}

// Validate refuses unknown values. The operators are the further components that the filter may name.
func (f Filter) Validate(operators ...string) error {
	return errors.Join(
		checkChoices("component", f.Components, slices.Concat(component.All, operators)),
		checkChoices("auth", f.Auths, component.Auths),
		checkChoices("route", f.Routes, component.Routes),
	)
}

func checkChoices(name string, chosen, valid []string) error {
	for _, value := range chosen {
		if !slices.Contains(valid, value) {
			return fmt.Errorf("unknown %s %q; the valid ones are %s", name, value, strings.Join(valid, ", "))
		}
	}
	return nil
}

// Keeps reports whether the filter selects a target. No credential can scrape one that has no route.
func (f Filter) Keeps(t Target) bool {
	return (slices.Contains(f.Components, t.Component) || len(f.Components) == 0 && t.Default()) &&
		(len(f.Auths) == 0 || t.Route != component.RouteNone && slices.Contains(f.Auths, t.Auth)) &&
		(len(f.Routes) == 0 || slices.Contains(f.Routes, t.Route))
}

// onlyOperators reports whether the filter names no component of the control plane.
func (f Filter) onlyOperators() bool {
	return len(f.Components) > 0 && !slices.ContainsFunc(f.Components, component.IsKnown)
}
