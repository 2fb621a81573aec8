package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"path/filepath"

	"github.com/control-plane-exporter/control-plane-exporter/internal/atomicfile"
)

const stateVersion = 1

// state is what the relay needs to serve with no API server. It holds addresses and paths, but no key or token.
// It is trusted no further than the pods that it came from: client applies the same rules to both.
type state struct {
	Version int                  `json:"version"`
	Node    string               `json:"node"`
	Host    *hostDescription     `json:"host,omitempty"`
	Lists   map[string]savedList `json:"member_lists"` // by job
}

type savedList struct {
	Asked     string        `json:"asked"`
	OwnMember uint64        `json:"own_member"`
	Members   []savedMember `json:"members"`
}

type savedMember struct {
	ID         uint64   `json:"id"`
	PeerURLs   []string `json:"peer_urls"`
	ClientURLs []string `json:"client_urls"`
}

// stateFile is --relay.state-file. It is only a cache, so no fault of it stops the relay.
type stateFile struct {
	path, node string
	logger     *slog.Logger

	written    []byte
	failureLog failureLog
}

func (f *stateFile) load() state {
	if f.path == "" {
		return state{}
	}
	saved, err := f.read()
	if err == nil {
		f.logger.Info("Starting from the state file", "file", f.path)
		return saved
	}
	if !errors.Is(err, fs.ErrNotExist) {
		f.logger.Warn("Ignoring the state file", "file", f.path, "err", err)
	}
	return state{}
}

func (f *stateFile) read() (saved state, err error) {
	content, err := readWithin(filepath.Dir(f.path), filepath.Base(f.path))
	if err != nil {
		return saved, err
	}
	if err := json.Unmarshal([]byte(content), &saved); err != nil {
		return saved, err
	}
	if saved.Version != stateVersion || saved.Node != f.node {
		return saved, fmt.Errorf("it is of version %d and Node %q, not of version %d and Node %q", saved.Version, saved.Node, stateVersion, f.node)
	}
	return saved, nil
}

func (s state) memberCaches() map[string]*memberCache {
	caches := map[string]*memberCache{}
	for job, saved := range s.Lists {
		for _, asked := range parseURLs([]string{saved.Asked}) {
			list := memberList{asked: asked, ownMember: saved.OwnMember}
			for _, m := range saved.Members {
				list.members = append(list.members, member{id: m.ID, peerURLs: m.PeerURLs, clientURLs: m.ClientURLs})
			}
			caches[job] = &memberCache{list: list}
		}
	}
	return caches
}

// save writes only a change.
func (f *stateFile) save(host *hostDescription, lists map[string]memberList) {
	if f.path == "" {
		return
	}
	s := state{Version: stateVersion, Node: f.node, Host: host, Lists: map[string]savedList{}}
	for job, list := range lists {
		if list.asked == nil {
			continue
		}
		saved := savedList{Asked: (&url.URL{Scheme: list.asked.Scheme, Host: list.asked.Host}).String(), OwnMember: list.ownMember}
		for _, m := range list.members {
			saved.Members = append(saved.Members, savedMember{m.id, m.peerURLs, m.clientURLs})
		}
		s.Lists[job] = saved
	}
	content, err := json.Marshal(s)
	if err == nil && !bytes.Equal(content, f.written) {
		if err = atomicfile.Write(f.path, content, 0o600); err == nil {
			f.written = content
		}
	}
	f.failureLog.note(f.logger, err, "Cannot write --relay.state-file; give the relay a directory that it may write to", "Writing the state file again")
}
