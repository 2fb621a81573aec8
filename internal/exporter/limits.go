package exporter

import (
	"io"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/connlimit"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
)

// These limits bound the memory that callers can make the server use. No route needs a credential.
const (
	// maxAnswers is how many requests of one queue are answered at once. A scrape of 5,000 locks holds some 20 MB.
	maxAnswers = 2
	maxWaiting = 256
	maxWait    = 30 * time.Second

	maxConnections = 512
	maxHeaderBytes = 64 << 10
	readTimeout    = 10 * time.Second
	writeTimeout   = time.Minute
	// A caller that takes longer than stallTimeout to read one chunk loses its turn.
	stallTimeout = 5 * time.Second
	chunkBytes   = 64 << 10
)

func newServer(handler http.Handler, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:        handler,
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    readTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    5 * time.Minute,
		ConnState:      connlimit.New(maxConnections, logger),
	}
}

// withQueues gives Prometheus' two routes and the guards' a queue each, so that people reading the status cannot hold them up. Health checks never wait.
func withQueues(routes http.Handler) http.Handler {
	mux := http.NewServeMux()
	for _, pattern := range []string{"/metrics", "/sd", guard.Path, "/"} {
		mux.Handle(pattern, queued(routes))
	}
	mux.Handle("/-/healthy", routes)
	mux.Handle("/-/ready", routes)
	return mux
}

// queued makes requests wait their turn, and refuses those that would wait too long.
func queued(next http.Handler) http.Handler {
	admitted, answering := make(chan struct{}, maxAnswers+maxWaiting), make(chan struct{}, maxAnswers)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// net/http waits for the body before it answers, which must not use up a turn.
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			http.Error(w, "the request's body did not arrive", http.StatusRequestTimeout)
			return
		}
		select {
		case admitted <- struct{}{}:
			defer func() { <-admitted }()
		default:
			refuse(w)
			return
		}
		select {
		case answering <- struct{}{}:
			defer func() { <-answering }()
			next.ServeHTTP(stallWriter{w, time.Now().Add(writeTimeout)}, r)
		case <-time.After(maxWait):
			refuse(w)
		case <-r.Context().Done():
		}
	})
}

func refuse(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "too many requests at once; try again", http.StatusServiceUnavailable)
}

// stallWriter ends the request once its caller stops reading or hangs up, or at the deadline.
type stallWriter struct {
	http.ResponseWriter
	deadline time.Time
}

func (w stallWriter) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, chunkBytes) {
		left := min(stallTimeout, time.Until(w.deadline))
		err := http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(left))
		if err == nil {
			_, err = w.ResponseWriter.Write(chunk)
		}
		if err != nil {
			panic(http.ErrAbortHandler) // /metrics would go on, and log the error for each family
		}
	}
	return len(data), nil
}
