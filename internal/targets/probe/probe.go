// Package probe asks the network about targets and relays, in the background. It follows no redirect.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"syscall"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

const (
	// Timeout is how long one attempt may take.
	Timeout       = 3 * time.Second
	usualInterval = 10 * time.Second
	relayInterval = 5 * time.Second
	maxBytes      = 1 << 20
)

// Kind is what a probe asks.
type Kind int

// The kinds.
const (
	Reach        Kind = iota // does anything answer?
	IdentifyEtcd             // are these etcd's metrics?
	AskRelay                 // what does it serve?
	Resolve                  // which addresses does the name have?
)

// Probe is a question for the network. It carries no credential, except a client certificate for a relay.
type Probe struct {
	Kind            Kind
	Scheme, Address string
	TLS             promconfig.TLSConfig
}

// Result is a probe's last answer, and its last failure since. It is zero until the first attempt ends.
type Result struct {
	Err       error
	Answered  bool // at some time
	Addresses []string
	Entries   []protocol.Entry
}

// Results returns a probe's result without waiting. Asking starts the probe, and it stops once a refresh no longer asks.
type Results func(Probe) Result

// Off is the Results that dial nothing.
func Off(Probe) Result { return Result{} }

// Run repeats a probe until the context ends.
func Run(ctx context.Context, p Probe, cache *kube.Cache[Result]) {
	interval := usualInterval
	if p.Kind == AskRelay {
		interval = relayInterval
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	client := p.client(ctx)
	var last Result
	for {
		started := time.Now()
		found, err := p.ask(ctx, client)
		freshness := cache.Freshness().Succeeded(started, interval)
		if err == nil {
			last, last.Answered = found, true
		} else {
			last.Err = errors.New(plainCause(err))
			freshness = cache.Freshness().Failed(started.Add(-interval), fmt.Errorf("%s: %w", p.Address, last.Err))
		}
		cache.Apply(kube.Update[Result]{Changes: []kube.Change[Result]{{Value: last}}, Freshness: freshness})
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (p Probe) client(ctx context.Context) *netaddr.Client {
	if p.Kind == Reach {
		return netaddr.NewClient(ctx, promconfig.TLSConfig{InsecureSkipVerify: true}) // nothing is sent or believed
	}
	return netaddr.NewClient(ctx, p.TLS)
}

func (p Probe) ask(ctx context.Context, client *netaddr.Client) (found Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	get := func(path string) (int, []byte, error) {
		return client.Read(ctx, p.Scheme+"://"+p.Address+path, maxBytes+1)
	}
	switch p.Kind {
	case Resolve:
		addresses, err := net.DefaultResolver.LookupHost(ctx, p.Address)
		for _, address := range addresses {
			found.Addresses = append(found.Addresses, netaddr.Canonical(address))
		}
		slices.Sort(found.Addresses)
		return found, err
	case IdentifyEtcd:
		_, body, err := get("/metrics")
		if err == nil && !bytes.Contains(append([]byte("\n"), body...), []byte("\netcd_server_")) {
			err = errors.New("what answers there is not etcd")
		}
		return found, err
	case AskRelay:
		status, body, err := get(protocol.ListPath)
		switch {
		case err != nil:
			return found, err
		case status != http.StatusOK:
			return found, fmt.Errorf("its /sd answers %d", status)
		case len(body) > maxBytes:
			return found, errors.New("its /sd is over the limit of 1 MiB")
		}
		found.Entries, err = protocol.Parse(body)
		return found, err
	default:
		// A listener that takes the connection is there, even if it then wants a certificate. One that hangs is not.
		_, _, err = get("/healthz")
		var dialErr *net.OpError
		if ctx.Err() != nil || (errors.As(err, &dialErr) && dialErr.Op == "dial") {
			return found, err
		}
		return found, nil
	}
}

// plainCause leaves out the parts of an error that differ each time, or that its reader knows.
func plainCause(err error) string {
	var errno syscall.Errno
	var urlErr *url.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer within " + Timeout.String()
	case errors.As(err, &errno) && errno != syscall.ENOENT && errno != syscall.EACCES:
		return errno.Error()
	case errors.As(err, &urlErr):
		return urlErr.Err.Error()
	default:
		return err.Error()
	}
}
