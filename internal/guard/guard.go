package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// patience is how long a yes stands without a new one. It is long enough for the exporter to move to another Node,
// and short enough that drains are held within 30 s if the Node that died was the exporter's own.
const patience = 20 * time.Second

// Options are the flags of a guard.
type Options struct {
	Node string
	URL  string // the exporter's
	TLS  promconfig.TLSConfig
	// Address is where the guard answers its own readiness probe.
	Address string
}

// guard remembers the last yes from one probe to the next.
type guard struct {
	ask    asker
	logger *slog.Logger

	mu         sync.Mutex // guards the rest
	readyUntil time.Time
	logged     string
}

// Serve answers Check until the context ends. It asks the exporter once for each.
func Serve(ctx context.Context, o Options, logger *slog.Logger) error {
	if o.Node == "" {
		return errors.New("the guard does not know its Node; set NODE_NAME or --guard.node")
	}
	ask, err := newAsker(o)
	if err != nil {
		return err
	}
	server := &http.Server{Addr: o.Address, Handler: &guard{ask: ask, logger: logger}, ReadTimeout: askTimeout}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.ListenAndServe(); ctx.Err() == nil {
		return fmt.Errorf("cannot serve: %w; choose a free address with --guard.address", err)
	}
	return nil
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ready, reason := g.check(r.Context())
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if !ready {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_, _ = io.WriteString(w, reason)
}

func (g *guard) check(ctx context.Context) (ready bool, reason string) {
	asked := time.Now()
	answer, err := g.ask(ctx)
	if err != nil {
		answer = Answer{Unknown, "Drains are held until the exporter answers: " + err.Error() + "."}
	}
	reason = text.Printable(answer.Reason)

	g.mu.Lock()
	defer g.mu.Unlock()
	switch answer.State {
	case Ready:
		g.readyUntil = asked.Add(patience)
	case Unknown:
	default:
		g.readyUntil = time.Time{}
	}
	ready = time.Now().Before(g.readyUntil)
	// The kubelet drops events when there are many, so the log has each change too.
	if state := fmt.Sprint(ready, reason); state != g.logged {
		g.logged = state
		g.logger.Info("The answer changed", "ready", ready, "reason", reason)
	}
	return ready, reason
}

// Check asks the guard at an address whether it is ready, and why.
func Check(ctx context.Context, address string) (ready bool, reason string, err error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout+time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/-/ready", http.NoBody)
	if err != nil {
		return false, "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false, "", fmt.Errorf("the guard has not started yet: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return response.StatusCode == http.StatusOK, string(body), err
}
