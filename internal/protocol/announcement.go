package protocol

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// The relay's paths. An upstream's name follows each prefix.
const (
	ListPath      = "/sd"
	MetricsPrefix = "/metrics/"
	EtcdPrefix    = "/etcd/"   // the summary of a member's state
	HealthPrefix  = "/health/" // the Answer of any other component's health check
)

// How a relay learnt of an upstream.
const (
	SourcePod        = "pod"
	SourceNode       = "node"
	SourceConfig     = "config"
	SourceMemberList = "member-list"
)

const (
	labelJob       = "job"
	labelInstance  = "instance"
	labelScheme    = "__scheme__"
	labelPath      = "__metrics_path__"
	labelComponent = component.MetaPrefix + "component"
	labelAuth      = component.MetaPrefix + "auth"
	labelNode      = component.MetaPrefix + "node"
	labelLocal     = component.MetaPrefix + "local"
	labelSource    = component.MetaPrefix + "source"
	labelProblem   = component.MetaPrefix + "problem"
	labelProtocol  = component.MetaPrefix + "protocol"
)

var (
	validPath = regexp.MustCompile(`^` + MetricsPrefix + `[\w-]+(/[\w\[\]:%-][\w\[\]:.%-]*)?$`)
	etcdJob   = regexp.MustCompile(`^` + component.EtcdJob + `-[\w-]{1,50}$`)
)

// Entry is one upstream of a relay.
type Entry struct {
	Component, Job string
	Instance       string // host:port of the component itself
	Path           string // of its metrics, on the relay
	Auth           string // what the relay wants from callers
	Node           string // empty unless Local
	Source         string
	Local          bool // it runs on the relay's own host
	Failing        bool // the relay's last check of it failed
	Protocol       int  // the relay's Version; Marshal writes its own
}

type group struct {
	Targets []string          `json:"targets"`
	Labels  map[string]string `json:"labels"`
}

// Marshal lists the entries as targets at the relay's address.
func Marshal(address string, entries []Entry) []byte {
	groups := make([]group, len(entries))
	for i, e := range entries {
		problem := ""
		if e.Failing {
			problem = component.ProblemUnreachable
		}
		groups[i] = group{Targets: []string{address}, Labels: map[string]string{
			labelJob: e.Job, labelInstance: e.Instance, labelScheme: "https", labelPath: e.Path,
			labelComponent: e.Component, labelAuth: e.Auth, labelNode: e.Node,
			labelLocal: strconv.FormatBool(e.Local), labelSource: e.Source, labelProblem: problem,
			labelProtocol: strconv.Itoa(Version),
		}}
	}
	body, _ := json.Marshal(groups) // strings always encode
	return append(body, '\n')
}

// Parse leaves out any entry that no relay could have. It takes no address from the list,
// so that a false relay cannot send Prometheus, and its token, elsewhere.
func Parse(body []byte) ([]Entry, error) {
	var groups []group
	if err := json.Unmarshal(body, &groups); err != nil {
		return nil, fmt.Errorf("its %s is no target list: %w", ListPath, err)
	}
	var entries []Entry
	for _, g := range groups {
		label := func(name string) string { return text.Label(g.Labels[name]) }
		e := Entry{
			Component: label(labelComponent), Job: label(labelJob), Instance: label(labelInstance), Path: label(labelPath),
			Auth: label(labelAuth), Node: label(labelNode), Source: label(labelSource),
			Local: label(labelLocal) == "true", Failing: label(labelProblem) != "",
		}
		e.Protocol, _ = strconv.Atoi(label(labelProtocol)) // 0 if there is none
		if ValidJob(e.Component, e.Job) && slices.Contains(component.Auths, e.Auth) &&
			validPath.MatchString(e.Path) && config.Address(e.Instance).Validate() == nil {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// ValidJob reports whether a relay may announce the component under the job: its usual one, or that of a further etcd cluster.
func ValidJob(name, job string) bool {
	return slices.Contains(component.All, name) && (job == component.Job(name) || (name == component.Etcd && etcdJob.MatchString(job)))
}
