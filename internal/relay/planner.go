package relay

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
)

// planner keeps what one table hands on to the next. One goroutine uses it.
type planner struct {
	dirs   pkiDirs
	token  ownToken
	logger *slog.Logger

	clients  map[access]*client
	clusters map[string]*memberCache // by job
	rows     []row
}

// build asks for the member lists, and returns the new table. What has not changed keeps its counters and connections.
func (p *planner) build(ctx context.Context, services []service, ownHosts []string) table {
	lists := p.refreshLists(ctx, services, ownHosts)
	var rows []row
	for _, e := range plan(services, lists, ownHosts) {
		i := slices.IndexFunc(p.rows, func(old row) bool { return old.name == e.name && old.url == e.url && old.access == e.access })
		if i >= 0 {
			rows = append(rows, row{e, p.rows[i].upstream})
			continue
		}
		logger := p.logger.With("upstream", e.name)
		logger.Info("Serving an upstream", "url", e.url, "found_by", e.source, "guessed", e.guessed)
		tokenless := e.access
		tokenless.token = false
		rows = append(rows, row{e, &upstream{url: e.url, guessed: e.guessed, client: p.client(e.access), tokenless: p.client(tokenless), logger: logger}})
	}
	p.rows = rows
	maps.DeleteFunc(p.clients, func(a access, _ *client) bool {
		return !slices.ContainsFunc(services, func(s service) bool { return a.keys == s.own.access.keys || a.keys == s.memberKeys })
	})
	return table{rows: rows, lists: lists}
}

func (p *planner) client(a access) *client {
	if p.clients[a] == nil {
		p.clients[a] = &client{access: a, dirs: p.dirs, token: p.token, logger: p.logger}
	}
	return p.clients[a]
}

func (p *planner) refreshLists(ctx context.Context, services []service, ownHosts []string) map[string]memberList {
	clusters := map[string]*memberCache{}
	var wg sync.WaitGroup
	for _, s := range services {
		job := s.own.job
		if len(s.memberURLs) == 0 || clusters[job] != nil {
			continue
		}
		clusters[job] = p.clusters[job]
		if clusters[job] == nil {
			clusters[job] = &memberCache{}
		}
		c, clients := clusters[job], map[string]*client{}
		for _, scheme := range []string{"http", "https"} {
			a := s.memberAccess(scheme)
			a.grpc = true
			clients[scheme] = p.client(a)
		}
		wg.Go(func() {
			err := c.refresh(ctx, s, ownHosts, clients)
			if len(p.dirs) == 0 && errors.Is(err, errNoCredential) && !c.failureLog.failing {
				p.logger.Info("Not listing etcd's members without --relay.pki-dir", "job", job)
				c.failureLog.failing = true // the usual install, so no warning
			}
			if ctx.Err() == nil {
				c.failureLog.note(p.logger.With("job", job), err, "Cannot list etcd's members", "Listing etcd's members again")
			}
		})
	}
	wg.Wait()
	p.clusters = clusters
	lists := map[string]memberList{}
	for job, c := range clusters {
		lists[job] = c.list
	}
	return lists
}
