package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// answerLifetime bounds the work that callers can cause in an upstream: one check each second, however many ask.
const answerLifetime = time.Second

// cached holds an upstream's last answer.
type cached[T any] struct {
	mu   sync.Mutex // held while the upstream is asked, so that callers share the answer
	at   time.Time
	last T
}

func (c *cached[T]) get(ask func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.at) >= answerLifetime {
		c.last = ask()
		c.at = time.Now()
	}
	return c.last
}

// serveHealth tells any caller how an upstream's own health check went, since the exporter has no credential.
// The check carries no token, and the answer is a word and two dates, so no text of the upstream's passes through.
func (r *Relay) serveHealth(w http.ResponseWriter, request *http.Request, name string) {
	row, ok := r.table.Load().find(w, name)
	if !ok {
		return
	}
	if row.component == component.Etcd {
		refuse(w, http.StatusNotFound, "the health of an etcd member is in its summary, under "+protocol.EtcdPrefix)
		return
	}
	if row.scrapeOnly {
		refuse(w, http.StatusNotFound, "the relay does not check this upstream")
		return
	}
	u := row.upstream
	answer := u.ownCheck.get(func() protocol.Answer {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), protocol.AnswerTimeout)
		defer cancel()
		answer, _ := protocol.Ask(ctx, u.tokenless.get, protocol.Beside(u.url, protocol.HealthPath(row.component)))
		return answer
	})
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the caller has left
}
