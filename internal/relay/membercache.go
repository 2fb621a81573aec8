package relay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"sync"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// memberCache holds the last member list of an etcd, through any outage.
type memberCache struct {
	list       memberList
	failureLog failureLog
}

// refresh asks at the first address. That member may be dead or a learner: then it asks at all the others at once.
func (c *memberCache) refresh(ctx context.Context, s service, ownHosts []string, byScheme map[string]*client) error {
	c.list.current = false
	addresses := parseURLs(s.memberURLs)
	if len(addresses) == 0 {
		return fmt.Errorf("none of %q is an HTTP URL with a port", s.memberURLs)
	}
	for _, p := range c.list.locations(ownHosts) {
		if !slices.ContainsFunc(addresses, func(u *url.URL) bool { return u.Host == p.client.Host }) {
			addresses = append(addresses, &p.client)
		}
	}
	var failures []error
	for _, wave := range [][]*url.URL{addresses[:1], addresses[1:]} {
		lists, errs := make([]memberList, len(wave)), make([]error, len(wave))
		var wg sync.WaitGroup
		for i, u := range wave {
			wg.Go(func() {
				lists[i], errs[i] = listMembers(ctx, byScheme[u.Scheme], u)
				if errs[i] != nil {
					errs[i] = fmt.Errorf("%s: %w", u.Host, errs[i])
				}
			})
		}
		wg.Wait()
		if i := slices.Index(errs, nil); i >= 0 {
			c.accept(lists[i], s.own.instance)
			return nil
		}
		failures = append(failures, errs...)
	}
	return errors.Join(failures...)
}

func (c *memberCache) accept(list memberList, ownInstance string) {
	list.ownMember, list.current = c.list.ownMember, true
	if ownHost, _, _ := net.SplitHostPort(ownInstance); netaddr.IsLocalhost(list.asked.Hostname()) || list.asked.Hostname() == ownHost {
		list.ownMember = list.responder
	}
	c.list = list
}
