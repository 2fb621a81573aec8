package relay

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/control-plane-exporter/control-plane-exporter/internal/savedfile"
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
	*savedfile.Whole
	path, node string
	logger     *slog.Logger
}

func newStateFile(path, node string, logger *slog.Logger) *stateFile {
	return &stateFile{savedfile.NewWhole("--relay.state-file", path, 0o600, logger), path, node, logger}
}

func (f *stateFile) load() state {
	content, err := f.Load()
	if content == nil && err == nil {
		return state{}
	}
	var saved state
	if err == nil {
		saved, err = f.parse(content)
	}
	if err != nil {
		f.logger.Warn("Ignoring the state file", "file", f.path, "err", err)
		return state{}
	}
	f.logger.Info("Starting from the state file", "file", f.path)
	return saved
}

func (f *stateFile) parse(content []byte) (saved state, err error) {
	if err := json.Unmarshal(content, &saved); err != nil {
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

// save does not wait for the disk.
func (f *stateFile) save(host *hostDescription, lists map[string]memberList) {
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
	content, _ := json.Marshal(s) // strings and numbers always encode
	f.Save(content)
}
