package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// ConfigMapSource is the name under which the ConfigMap reports whether it can be used.
const ConfigMapSource = "history-configmap"

const (
	configMapKey = "history.jsonl"
	// The handovers have a fixed share, so that every replica picks the same ones. The coverage and the terms have the rest.
	maxConfigMapBytes, maxHandoverBytes = 256 << 10, 176 << 10

	writeSpacing = 30 * time.Second
	// signOfLife is how often the ConfigMap is told that an exporter still runs.
	signOfLife   = 10 * time.Minute
	retryPause   = 5 * time.Second
	writeTimeout = 10 * time.Second
	// StopTimeout bounds the last write.
	StopTimeout = 4 * time.Second
)

var errMissing = errors.New("it does not exist, and the exporter may not create it")

// content is what is kept of the ConfigMap.
type content struct{ version, history string }

func contentOf(m *corev1.ConfigMap) (content, bool) {
	return content{m.ResourceVersion, m.Data[configMapKey]}, true
}

// configMap keeps the newest of the history beyond the life of a pod, and shares it among replicas.
type configMap struct {
	store  *Store
	client *kube.Client
	query  kube.Query
	wake   reader.Signal

	// Only run touches these.
	merged  content // the last that was merged or written
	usable  error   // why that must not be overwritten
	read    bool    // it has been merged once
	written time.Time
	failed  time.Time
	refusal error // of the last write

	// The store's mutex guards these.
	changed   bool
	freshness kube.Freshness
}

func newConfigMap(store *Store, client *kube.Client, key kube.Key) *configMap {
	query := kube.Query{Resource: kube.ConfigMaps, Namespace: key.Namespace, Name: key.Name}
	return &configMap{store: store, client: client, query: query, wake: reader.NewSignal(), usable: errMissing}
}

func (c *configMap) noteChange() {
	c.changed = true
	c.wake.Notify()
}

// run reads the ConfigMap by a watch, so that each replica learns at once what another has written.
func (c *configMap) run(ctx context.Context) {
	cache := kube.WatchInto(ctx, c.client, c.query, contentOf, 0, c.wake)
	seen := ""
	for ctx.Err() == nil {
		found, watch := cache.Read()
		switch {
		case len(found) == 0:
			c.merged, c.usable = content{}, errMissing
		case found[0].version != seen:
			seen = found[0].version
			c.merge(found[0])
		}
		if c.usable == nil && time.Until(c.due()) <= 0 {
			c.write(ctx, writeTimeout)
		}
		c.report(watch)
		pause := signOfLife
		if c.usable == nil {
			pause = time.Until(c.due())
		}
		select {
		case <-ctx.Done():
		case <-c.wake:
		case <-time.After(pause):
		}
	}
	if c.usable == nil {
		c.write(context.WithoutCancel(ctx), StopTimeout)
	}
}

func (c *configMap) due() time.Time {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	spacing := signOfLife
	if c.changed {
		spacing = writeSpacing
	}
	return order.Later(c.written.Add(spacing), c.failed.Add(retryPause))
}

// merge takes what somebody else has written, and asks for a write if this process knows better.
func (c *configMap) merge(found content) {
	if found == c.merged {
		return
	}
	s := c.store
	c.merged = found
	c.usable = s.merge(strings.NewReader(found.history), !c.read, func(e entry) {
		if s.file != nil {
			s.file.add(e)
		}
	})
	c.read = c.read || c.usable == nil

	theirs := newCoverage()
	_, _ = decode(strings.NewReader(found.history), func(e entry) { // the merge has told of any fault
		if e.Spans != nil {
			e.Spans.addTo(&theirs, time.Now())
		}
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	handovers, _ := s.newestHandovers()
	c.changed = c.changed || theirs.start().IsZero() || s.coverage.refutes(theirs) || !strings.HasSuffix(found.history, string(handovers))
}

// write replaces only the version that was merged. If another replica was quicker, it merges that one's and tries again.
func (c *configMap) write(ctx context.Context, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := c.patch(ctx)
	for try := 0; try < 3 && apierrors.IsConflict(err); try++ {
		var newer *corev1.ConfigMap
		if newer, err = kube.Get[*corev1.ConfigMap](ctx, c.client, c.query); err != nil {
			break
		}
		found, _ := contentOf(newer)
		if c.merge(found); c.usable != nil {
			return
		}
		err = c.patch(ctx)
	}
	c.refusal = err
	if err == nil {
		c.written = time.Now()
		return
	}
	c.failed = time.Now()
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	c.changed = true
}

func (c *configMap) patch(ctx context.Context) error {
	s := c.store
	s.mu.Lock()
	c.changed = false
	history := string(s.configMapContent())
	s.mu.Unlock()
	version, err := kube.SetKey(ctx, c.client, c.query, c.merged.version, configMapKey, history)
	if err == nil {
		c.merged = content{version, history}
	}
	return err
}

// report makes the source's state of those of the watch, the content and the last write.
func (c *configMap) report(watch kube.Freshness) {
	freshness := watch
	for _, err := range []error{c.refusal, c.usable} {
		if err != nil && watch.Synced() && watch.Err == nil {
			freshness = kube.Freshness{LastCheck: c.written, Err: c.explain(err)}
		}
	}
	if freshness.Err == nil && watch.Synced() {
		freshness.ValidUntil = time.Now().Add(2 * signOfLife) // any failure is reported before that
	}
	s := c.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if freshness.Err != nil && c.freshness.Err == nil && watch.Err == nil { // a watch logs its own failures
		s.logger.Warn("Cannot keep the history in its ConfigMap, so it will not outlast this pod", "err", freshness.Err)
	}
	c.freshness = freshness
}

func (c *configMap) explain(err error) error {
	kubectl := "`kubectl -n " + c.query.Namespace
	switch {
	case errors.Is(err, errMissing):
		err = fmt.Errorf("%w; run %s create configmap %s`", err, kubectl, c.query.Name)
	case errors.Is(err, errNoHistory):
		err = fmt.Errorf("%w; save what you need of it, and then remove its key %s with %s edit configmap %s`", err, configMapKey, kubectl, c.query.Name)
	case errors.Is(err, errLaterRelease):
		err = fmt.Errorf("%w; run that release, or name another ConfigMap", err)
	}
	return fmt.Errorf("cannot use the ConfigMap %s/%s: %w", c.query.Namespace, c.query.Name, err)
}

// newestHandovers returns the lines of those that fit into the ConfigMap, and up to when each component's did not.
func (s *Store) newestHandovers() (lines []byte, dropped map[string]time.Time) {
	all := byWorth(s.handovers.since("", time.Time{}))
	_, fit := encode(entriesOf(all), maxHandoverBytes)
	dropped = maps.Clone(s.handovers.dropped)
	for _, h := range all[fit:] {
		dropped[h.Component] = order.Later(dropped[h.Component], h.Time)
	}
	slices.SortFunc(all[:fit], oldestFirst)
	lines, _ = encode(entriesOf(all[:fit]), maxHandoverBytes)
	return lines, dropped
}

func (s *Store) configMapContent() []byte {
	handovers, dropped := s.newestHandovers()
	rest, _ := encode(append(s.coverage.entries(maxSpans), s.termEntries(dropped)...), maxConfigMapBytes-len(headerLine)-len(handovers))
	return bytes.Join([][]byte{headerLine, rest, handovers}, nil)
}
