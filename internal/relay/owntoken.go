package relay

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// ownToken is the relay's own bearer token, which it shows to the components on its host.
type ownToken struct {
	file string

	mu   sync.Mutex // guards last
	last string
}

// read prefers the file, and falls back on what it last held: a rotation may leave it missing for a moment.
func (t *ownToken) read() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := errors.New("it has no token of its own")
	if t.file != "" {
		content, readErr := os.ReadFile(t.file)
		if token := strings.TrimSpace(string(content)); readErr != nil {
			err = readErr
		} else if token != "" {
			t.last = token
		}
	}
	if t.last == "" {
		return "", fmt.Errorf("%w; run it with a service account, or with a --kubeconfig that has a token or tokenFile", err)
	}
	return t.last, nil
}
