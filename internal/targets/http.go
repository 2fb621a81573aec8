package targets

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// Operator is an expected lock, whose candidates /sd lists only when asked for by name. They are never saved or probed.
type Operator struct {
	Component string
	Targets   []Target
	// Unread says that its pods are not known yet. /sd then answers 503, since an empty list would remove Prometheus' targets.
	Unread bool
}

// ServeSD answers Prometheus' HTTP SD. Any answer but 200 leaves its targets as they are.
func (s *Snapshot) ServeSD(w http.ResponseWriter, r *http.Request, operators []Operator) {
	filter, err := s.filterOf(r, operators)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	list, err := s.listFor(filter, operators)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = writeGroups(w, list, filter.Keeps) // it fails only if the client has gone
}

func (s *Snapshot) filterOf(r *http.Request, operators []Operator) (Filter, error) {
	var names []string
	for _, operator := range operators {
		if !component.IsKnown(operator.Component) {
			names = append(names, operator.Component)
		}
	}
	filter, err := parseFilter(r.URL.RawQuery, names)
	if err != nil {
		return filter, err
	}
	isKubelet := func(t Target) bool { return t.Component == component.Kubelet }
	if slices.Contains(filter.Components, component.Kubelet) && !s.kubelets && !slices.ContainsFunc(s.Targets, isKubelet) {
		return filter, errors.New("component kubelet needs the flag --discovery.kubelet")
	}
	return filter, filter.Validate(names...)
}

// listFor returns the targets that a filter chooses from, or why that list would be incomplete.
func (s *Snapshot) listFor(filter Filter, operators []Operator) ([]Target, error) {
	switch {
	case s.Synced || s.Saved || filter.onlyOperators():
	case s.refusal != nil:
		return nil, fmt.Errorf("no list of targets: %w; the status page has the rule to add", s.refusal)
	default:
		return nil, errors.New("no list of targets yet: still reading the cluster; the status page says from where")
	}
	list := slices.Clip(s.Targets)
	for _, operator := range operators {
		switch {
		case !slices.Contains(filter.Components, operator.Component):
		case operator.Unread && !component.IsKnown(operator.Component):
			return nil, fmt.Errorf("no list of targets: the pods of %s have not been read; the status page says why", operator.Component)
		default:
			list = append(list, operator.Targets...)
		}
	}
	return list, nil
}

// writeGroups streams one group for each target, as HTTP SD and file SD both take them.
func writeGroups(w io.Writer, targets []Target, keep func(Target) bool) error {
	buffer := bufio.NewWriter(w) // it keeps its first error for Encode and Flush
	encoder, separator := json.NewEncoder(buffer), ""
	_, _ = buffer.WriteString("[")
	for _, t := range targets {
		if !keep(t) {
			continue
		}
		_, _ = buffer.WriteString(separator)
		if err := encoder.Encode(t.Group()); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = buffer.WriteString("]\n")
	return buffer.Flush()
}
