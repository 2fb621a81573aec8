package targets

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// ServeHTTP answers Prometheus' HTTP SD. Any answer but 200 leaves its targets as they are.
func (d *Discoverer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	snapshot := d.Snapshot()
	f, err := parseFilter(r.URL.RawQuery)
	isKubelet := func(t Target) bool { return t.Component == kubelet }
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case slices.Contains(f.components, kubelet) && !d.options.Kubelets && !slices.ContainsFunc(snapshot.Targets, isKubelet):
		http.Error(w, "component kubelet needs the flag --discovery.kubelet", http.StatusBadRequest)
	case snapshot.Synced || snapshot.Saved:
		w.Header().Set("Content-Type", "application/json")
		_ = writeGroups(w, snapshot.Targets, f.keeps) // it fails only if the client has gone
	case snapshot.refusal != nil:
		http.Error(w, "no list of targets: "+snapshot.refusal.Error()+"; the status page has the rule to add", http.StatusServiceUnavailable)
	default:
		http.Error(w, "no list of targets yet: still reading the cluster; the status page says from where", http.StatusServiceUnavailable)
	}
}

type filter struct{ components, auths []string }

func parseFilter(rawQuery string) (f filter, err error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return f, fmt.Errorf("%w; the valid parameters are component and auth", err)
	}
	for name := range query {
		if name != "component" && name != "auth" {
			return f, fmt.Errorf("unknown parameter %q; the valid ones are component and auth", name)
		}
	}
	if f.components, err = choices(query, "component", components); err != nil {
		return f, err
	}
	if f.components == nil {
		f.components = defaultComponents
	}
	f.auths, err = choices(query, "auth", auths)
	return f, err
}

func choices(query url.Values, name string, valid []string) (chosen []string, err error) {
	for _, list := range query[name] {
		for value := range strings.SplitSeq(list, ",") {
			if value = strings.TrimSpace(value); !slices.Contains(valid, value) {
				return nil, fmt.Errorf("unknown %s %q; the valid ones are %s", name, value, strings.Join(valid, ", "))
			}
			chosen = append(chosen, value)
		}
	}
	return chosen, nil
}

func (f filter) keeps(t Target) bool {
	return slices.Contains(f.components, t.Component) && (f.auths == nil || (t.Route != routeNone && slices.Contains(f.auths, t.Auth)))
}

// writeGroups streams one group for each target, as HTTP SD and file SD both take them.
func writeGroups(w io.Writer, targets []Target, keep func(Target) bool) error {
	encoder, separator := json.NewEncoder(w), ""
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	for _, t := range targets {
		if !keep(t) {
			continue
		}
		if _, err := io.WriteString(w, separator); err != nil {
			return err
		}
		if err := encoder.Encode(t.group()); err != nil {
			return err
		}
		separator = ","
	}
	_, err := io.WriteString(w, "]\n")
	return err
}
