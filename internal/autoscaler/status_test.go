package autoscaler

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
)

const (
	oldText = `Cluster-autoscaler status at 2026-03-04 12:15:30.5 +0200 EET:
Cluster-wide:
  Health:      Healthy (ready=9 unready=0 notStarted=0 longNotStarted=0 registered=9 longUnregistered=2)

NodeGroups:
  Name:        https://example.com/zones/b/groups/two
  Health:      Healthy (ready=3 unready=1 (resourceUnready=7) notStarted=0 longNotStarted=5 registered=4 longUnregistered=2 cloudProviderTarget=6 (minSize=1, maxSize=9))
  ScaleUp:     Backoff (ready=3 cloudProviderTarget=6)
`
	sortedYAML = `autoscalerStatus: Running
nodeGroups:
- health:
    cloudProviderTarget: 3
    nodeCounts: {longUnregistered: 0, registered: {notStarted: 0, ready: 1, suspended: 0, total: 2, unready: {resourceUnready: 0, total: 1}}, unregistered: 1}
  name: b
  scaleUp: {backoffInfo: {}, status: InProgress}
- health: {cloudProviderTarget: 0}
  name: a
time: 2026-03-04 10:15:30.5 +0000 UTC
`
)

func read(body string) Status {
	status, _ := FromConfigMap(&corev1.ConfigMap{Data: map[string]string{"status": body}})
	return status
}

func TestFormats(t *testing.T) {
	fromText := "https://example.com/zones/b/groups/two 4/6 map[long_unregistered:2 not_started:0 ready:3 unready:1] backoff=true;"
	for body, want := range map[string]string{
		oldText: fromText,
		strings.ReplaceAll(oldText, "\n", "\r\n"): fromText,
		sortedYAML: "a 0/0 map[long_unregistered:0 not_started:0 ready:0 unready:0 unregistered:0];" +
			"b 2/3 map[long_unregistered:0 not_started:0 ready:1 unready:1 unregistered:1] backoff=false;",
		"Cluster-autoscaler status at 2026-03-04 10:15:30.5 +0000 UTC:\nInitializing": "",
	} {
		status, got := read(body), ""
		for _, g := range status.Groups {
			got += fmt.Sprintf("%s %d/%d %v", g.Name, g.Registered, g.Target, g.Nodes)
			if g.Backoff != nil {
				got += fmt.Sprint(" backoff=", *g.Backoff)
			}
			got += ";"
		}
		if written := time.Date(2026, 3, 4, 10, 15, 30, 5e8, time.UTC); got != want || status.Err != nil || !status.Time.Equal(written) {
			t.Errorf("got  %s at %s, %v\nwant %s", got, status.Time, status.Err, want)
		}
	}
}

func TestUnknownFormatIsNeverZeros(t *testing.T) {
	for _, body := range []string{
		"", "all is well", "{}", "status: Running",
		"Cluster-autoscaler status at noon:\nsomething new",
		strings.Replace(oldText, "cloudProviderTarget=6 (", "wanted=6 (", 1),
		"autoscalerStatus: Running\nnodeGroups: [{name: a, health: {wanted: 3}}]",
		"autoscalerStatus: Running\nnodeGroups: [{name: a, health: {cloudProviderTarget: 3, nodeCounts: {joined: 3}}}]",
		"autoscalerStatus: Running\nnodeGroups: [{name: a, health: {cloudProviderTarget: -1}}]",
		"autoscalerStatus: Running\nnodeGroups: [{health: {cloudProviderTarget: 1}}]",
	} {
		if status := read(body); status.Err == nil || len(status.Groups) > 0 {
			t.Errorf("read %q as %+v", body, status)
		}
	}
}

func checkExportable(t *testing.T, body string) {
	status := read(body)
	for i, g := range status.Groups {
		if status.Err != nil || g.Name == "" || !utf8.ValidString(g.Name) || g.Target < 0 || (i > 0 && g.Name <= status.Groups[i-1].Name) {
			t.Errorf("read %q as %+v", body, status)
		}
	}
}

func TestSeededDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		body := []string{oldText, sortedYAML}[i%2]
		checkExportable(t, body[:random.IntN(len(body))]+string([]byte{byte(random.IntN(256))})+body[random.IntN(len(body)):])
	}
}

func FuzzStatus(f *testing.F) {
	f.Add(oldText)
	f.Add(sortedYAML)
	f.Fuzz(checkExportable)
}
