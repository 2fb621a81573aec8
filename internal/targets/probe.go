package targets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"syscall"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

const (
	probeTimeout  = 3 * time.Second
	probeInterval = 10 * time.Second
	relayInterval = 5 * time.Second
	maxProbeBytes = 1 << 20
)

type probeKind int

const (
	reach        probeKind = iota // does anything answer?
	identifyEtcd                  // are these etcd's metrics?
	askRelay                      // what does it serve?
	resolveName
)

// probe is a question for the network. It carries no credential, but for a configured relay's client certificate.
type probe struct {
	kind            probeKind
	scheme, address string
	tls             promconfig.TLSConfig
}

// finding is a probe's last answer, and its last failure since. It is zero if nobody has looked.
type finding struct {
	err       error
	answered  bool
	addresses []string
	table     []announcement
}

// runProbe repeats a probe until the context ends.
func runProbe(ctx context.Context, p probe, cache *kube.Cache[finding]) {
	interval := probeInterval
	if p.kind == askRelay {
		interval = relayInterval
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var r prober
	defer r.close()
	var last finding
	for {
		started := time.Now()
		found, err := r.ask(ctx, p)
		health := cache.Health().Succeeded(started, interval)
		if err == nil {
			last, last.answered = found, true
		} else {
			last.err = errors.New(plainCause(err))
			health = cache.Health().Failed(started.Add(-interval), fmt.Errorf("%s: %w", p.address, last.err))
		}
		cache.Apply(kube.Update[finding]{Changes: []kube.Change[finding]{{Value: last}}, Health: health})
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// prober keeps one probe's connection open between rounds.
type prober struct{ client *http.Client }

func (r *prober) close() {
	if r.client != nil {
		r.client.CloseIdleConnections()
	}
}

func (r *prober) ask(ctx context.Context, p probe) (found finding, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	switch p.kind {
	case resolveName:
		addresses, err := net.DefaultResolver.LookupHost(ctx, p.address)
		for _, address := range addresses {
			found.addresses = append(found.addresses, canonical(address))
		}
		slices.Sort(found.addresses)
		return found, err
	case identifyEtcd:
		_, body, err := r.get(ctx, p, metricsPath)
		if err == nil && !bytes.Contains(append([]byte("\n"), body...), []byte("\netcd_server_")) {
			err = errors.New("what answers there is not etcd")
		}
		return found, err
	case askRelay:
		status, body, err := r.get(ctx, p, "/sd")
		switch {
		case err != nil:
			return found, err
		case status != http.StatusOK:
			return found, fmt.Errorf("its /sd answers %d", status)
		case len(body) > maxProbeBytes:
			return found, errors.New("its /sd is over the limit of 1 MiB")
		}
		found.table, err = parseAnnouncements(body)
		return found, err
	default:
		p.tls = selfSigned
		// A listener that takes the connection is there, even if it then wants a certificate. One that hangs is not.
		var dialErr *net.OpError
		if _, _, err = r.get(ctx, p, "/healthz"); ctx.Err() != nil || (errors.As(err, &dialErr) && dialErr.Op == "dial") {
			return found, err
		}
		return found, nil
	}
}

func (r *prober) get(ctx context.Context, p probe, path string) (status int, body []byte, err error) {
	if r.client == nil { // made here, so that a missing file is tried again
		dialer := &net.Dialer{Control: netaddr.Guard}
		if r.client, err = promconfig.NewClientFromConfig(promconfig.HTTPClientConfig{TLSConfig: p.tls}, "probe", promconfig.WithDialContextFunc(dialer.DialContext)); err != nil {
			return 0, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.scheme+"://"+p.address+path, nil)
	if err != nil {
		return 0, nil, err
	}
	response, err := r.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxProbeBytes+1))
	return response.StatusCode, body, err
}

// plainCause leaves out the parts of an error that differ each time, or that its reader knows.
func plainCause(err error) string {
	var errno syscall.Errno
	var urlErr *url.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer within " + probeTimeout.String()
	case errors.As(err, &errno) && errno != syscall.ENOENT && errno != syscall.EACCES:
		return errno.Error()
	case errors.As(err, &urlErr):
		return urlErr.Err.Error()
	default:
		return err.Error()
	}
}
