package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// testCase is a file under testdata/cases. docs/CONTRIBUTING.md describes the keys.
type testCase struct {
	About   string            `json:"about"`
	Objects []json.RawMessage `json:"objects"`
	Flags   []string          `json:"flags"`
	Config  json.RawMessage   `json:"config"`
	WaitFor []string          `json:"wait_for"`
	Query   string            `json:"query"`
	Targets []target          `json:"targets"`
	Metrics []string          `json:"metrics"`
	Absent  []string          `json:"absent"`
}

// The cases take turns on one API server, and each removes its objects.
func TestCases(t *testing.T) {
	t.Parallel()
	// Every file counts, in whichever folder, so that none is skipped for its name.
	var files []string
	folder := filepath.Join(lab.Root(t), "testdata", "cases")
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	l := lab.New(t)
	// With /flagz, the lab's own etcd would be a target of every case.
	api := l.StartAPI("--feature-gates=ComponentFlagz=false")
	for _, file := range files {
		t.Run(strings.TrimSuffix(file, ".yaml"), func(t *testing.T) {
			var c testCase
			lab.Must(t, yaml.UnmarshalStrict([]byte(lab.ReadFile(t, filepath.Join(folder, file))), &c))
			c.run(t, l.For(t), api.For(t))
		})
	}
}

func (c testCase) run(t *testing.T, l *lab.Lab, api *lab.APIServer) {
	if c.Targets == nil && len(c.Metrics)+len(c.Absent) == 0 {
		t.Fatal("the case expects nothing")
	}
	lab.Binary(t) // Build it before the objects' leases start to run.
	for _, object := range c.Objects {
		path := api.Create(expand(t, api, string(object)))[0]
		t.Cleanup(func() { remove(t, api, path) })
	}
	// Cases use documentation addresses, which nothing may dial.
	flags := slices.Concat(c.Flags, []string{"--no-probe"})
	if c.Config != nil {
		flags = append(flags, "--config.file="+l.WriteFile("config.yaml", string(c.Config)))
	}
	exporter := l.StartExporter(api.Kubeconfig, flags...)

	// The first answers after /-/ready must be right: Prometheus acts on them.
	exporter.WaitSynced()
	samples := exporter.WaitMetrics(c.WaitFor...)
	problems := []error{samples.Has(c.Metrics...), samples.Lacks(c.Absent...)}
	if c.Targets != nil {
		got, err := exporter.Targets(c.Query)
		lab.Must(t, err)
		problems = append(problems, sameTargets(got, c.Targets))
	}
	for _, err := range problems {
		if err != nil {
			t.Errorf("%s\n%v", c.About, err)
		}
	}
}

var placeholder = regexp.MustCompile(`\{\{(?:now([+-]\d+)?|uid ([^/}]+)/([^}]+))\}\}`)

func expand(t *testing.T, api *lab.APIServer, object string) string {
	now := time.Now().UTC()
	return placeholder.ReplaceAllStringFunc(object, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		if namespace, name := parts[2], parts[3]; name != "" {
			var pod metav1.PartialObjectMetadata
			api.Get("/api/v1/namespaces/"+namespace+"/pods/"+name, &pod)
			return string(pod.UID)
		}
		offset, err := strconv.Atoi(cmp.Or(parts[1], "0"))
		lab.Must(t, err)
		return now.Add(time.Duration(offset) * time.Second).Format(metav1.RFC3339Micro)
	})
}

func remove(t *testing.T, api *lab.APIServer, path string) {
	if filepath.Dir(path) == "/api/v1/namespaces" {
		return // Only a controller-manager can finish deleting one.
	}
	api.Delete(path)
	lab.Wait(t, path+" to go", func() error {
		if _, err := api.Admin.Get(api.URL + path); !lab.HasStatus(err, http.StatusNotFound) {
			return errors.Join(errors.New("it is still there"), err)
		}
		return nil
	})
}
