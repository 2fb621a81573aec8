package drill

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The types here spell out the promised JSON, so that the drill can judge any release's binary.

type verdict string

const (
	yes     verdict = "safe"
	no      verdict = "unsafe"
	unknown verdict = "unknown"
)

type decision struct {
	Node    string  `json:"node"`
	Verdict verdict `json:"verdict"`
	Checks  []struct {
		Component string  `json:"component"`
		Verdict   verdict `json:"verdict"`
		Reason    string  `json:"reason"`
	} `json:"checks"`
}

type status struct {
	Health   string     `json:"health"`
	Nodes    []decision `json:"nodes"`
	Problems []struct {
		Severity string `json:"severity"`
		Cause    string `json:"cause"`
	} `json:"problems"`
	Etcd []struct {
		Alarms            []json.RawMessage `json:"alarms"`
		Clusters          *int              `json:"clusters"`
		FailuresTolerated *int              `json:"failures_tolerated"`
	} `json:"etcd"`
}

// reading is what the exporter shows at one time.
type reading struct {
	status
	json    []byte
	metrics lab.Samples
}

// answer is what `can-stop` said.
type answer struct {
	decision
	exit   int
	output string
}

func read(t *testing.T, exporter *lab.Exporter) (r reading) {
	t.Helper()
	var err error
	r.json, err = lab.Client{}.Get(exporter.URL + "/api/v1/status")
	lab.Must(t, err)
	r.metrics = exporter.Metrics()
	lab.Must(t, json.Unmarshal(r.json, &r.status))
	return r
}

func (r reading) node(name string) (decision, bool) {
	if i := slices.IndexFunc(r.Nodes, func(d decision) bool { return d.Node == name }); i >= 0 {
		return r.Nodes[i], true
	}
	return decision{}, false
}

// gauge returns nil for a series that is absent.
func (r reading) gauge(selector string) *int {
	if samples := r.metrics.Select("control_plane_" + selector); len(samples) > 0 {
		return new(int(samples[0].Value))
	}
	return nil
}

// canStop gives the command no kubeconfig, so that all it knows comes from the exporter.
func canStop(t *testing.T, exporter *lab.Exporter, node string) answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*lab.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, lab.Binary(t), "can-stop", node, "--exporter.url="+exporter.URL, "-o", "json")
	command.Env, command.Stdout, command.Stderr = []string{"HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}, &stdout, &stderr
	err := command.Run()
	a := answer{exit: command.ProcessState.ExitCode(), output: stdout.String() + stderr.String()}
	if a.exit < 0 || a.exit > 2 {
		t.Fatalf("can-stop %s: %v\n%s", node, err, a.output)
	}
	_ = json.Unmarshal(stdout.Bytes(), &a.decision) // With no JSON there is no verdict, which disagrees with any exit code.
	return a
}

// byExit is the verdict that a script acts on.
func (a answer) byExit() verdict { return []verdict{yes, no, unknown}[a.exit] }
