package election

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func annotated(record string) Lock {
	lock, _ := FromConfigMap(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{leaderAnnotation: record}}})
	return lock
}

var (
	noon    = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	writers = map[string]Record{
		// client-go and .NET
		`{"holderIdentity":"a","leaseDurationSeconds":15,"acquireTime":"2026-03-04T12:00:00Z","renewTime":"2026-03-04T14:00:00+02:00","leaderTransitions":3}`: {
			Identity: "a", Holder: "a", Duration: 15 * time.Second, Acquired: noon, Renewed: noon, Transitions: 3, HasTransitions: true,
		},
		// client-go's old release
		`{"holderIdentity":"","leaseDurationSeconds":0,"acquireTime":null,"renewTime":null,"leaderTransitions":2}`: {Transitions: 2, HasTransitions: true},
		// Java, and its release
		`{"holderIdentity":"a","leaseDurationSeconds":10,"renewTime":"2026-03-04T12:00:00.123Z","leaderTransitions":0,"ownerReference":{"kind":"Pod"}}`: {
			Identity: "a", Holder: "a", Duration: 10 * time.Second, Renewed: noon.Add(123 * time.Millisecond), HasTransitions: true,
		},
		`{"leaseDurationSeconds":10,"leaderTransitions":1}`: {Duration: 10 * time.Second, Transitions: 1, HasTransitions: true},
		// fabric8, new and old
		`{"holderIdentity":"a","leaseDuration":"PT1H1M0.5S"}`: {Identity: "a", Holder: "a", Duration: 3660500 * time.Millisecond},
		`{"holderIdentity":"a","leaseDuration":15.000000000}`: {Identity: "a", Holder: "a", Duration: 15 * time.Second},
		// Python
		`{"holderIdentity":"a","leaseDurationSeconds":"17.5","acquireTime":"2026-03-04 11:00:00.5","renewTime":"2026-03-04 12:00:00"}`: {
			Identity: "a", Holder: "a", Duration: 17500 * time.Millisecond, Renewed: noon,
		},
	}
)

func TestEveryWriter(t *testing.T) {
	for written, want := range writers {
		if got := annotated(written); got.Record != want || got.Unreadable != "" {
			t.Errorf("%s\n got %+v\nwant %+v", written, got, want)
		}
	}
}

func TestUnreadableRecords(t *testing.T) {
	for _, written := range []string{
		"null", "{}", "[]", "7", `{"owner":"a"}`, `{"holderIdentity":"a"}`, `{"holderIdentity":7,"leaseDurationSeconds":1}`,
		`{"holderIdentity":"a","leaseDurationSeconds":-1}`, `{"holderIdentity":"a","leaseDurationSeconds":"NaN"}`,
		`{"holderIdentity":"a","leaseDurationSeconds":1e300}`, `{"holderIdentity":"a","leaseDurationSeconds":1,"renewTime":"noon"}`,
		`{"holderIdentity":"a","leaseDurationSeconds":1,"leaderTransitions":-1}`,
	} {
		if got := annotated(written); got.Unreadable == "" {
			t.Errorf("read %s as %+v", written, got.Record)
		}
	}
}

func checkExportable(t *testing.T, written string) {
	lock := annotated(written)
	if !utf8.ValidString(lock.Holder) || len(lock.Identity) > 256 || lock.Transitions < 0 || (lock.Identity != "" && (lock.Duration <= 0 || lock.Holder == "")) {
		t.Errorf("read %q as %+v", written, lock)
	}
}

func TestSeededDamage(t *testing.T) {
	for written := range writers {
		random := rand.New(rand.NewPCG(1, 2))
		for range 1000 {
			at := random.IntN(len(written))
			checkExportable(t, written[:at]+strings.Repeat(string([]byte{byte(random.IntN(256))}), 1+300*random.IntN(2))+written[at+1:])
		}
	}
}

func FuzzAnnotation(f *testing.F) {
	for written := range writers {
		f.Add(written)
	}
	f.Fuzz(checkExportable)
}

func TestHolders(t *testing.T) {
	const uuid = "3f6c1a52-7b1e-4c0d-9a44-5e2f8d90b7c1"
	for _, c := range []struct{ lock, identity, want string }{
		{"any", "my_host_" + uuid, "my_host"},
		{"any", uuid, uuid},
		{"any", "_" + uuid, "_" + uuid},
		{"any", "worker_7e41c", "worker_7e41c"},
		{"any", "gke-0a1b2c3d4e5f60718293-ab12-cd34-vm_7e41c", "gke-0a1b2c3d4e5f60718293-ab12-cd34-vm"},
		{"cilium-operator-resource-lock", "worker-2-kQzRbWmTxa", "worker-2"},
		{"any", "worker-2-kQzRbWmTxa", "worker-2-kQzRbWmTxa"},
		{"disk-csi-example-com", "1772619330123-4821-disk-csi-example-com", "disk-csi-example-com"},
		{"any", "1772619330123-4821-disk", "1772619330123-4821-disk"},
	} {
		if got := holderOf(c.identity, c.lock); got != c.want {
			t.Errorf("%s on lock %s: got %s", c.identity, c.lock, got)
		}
	}
}

func TestOwnerForLife(t *testing.T) {
	pod := func(uid string, phase corev1.PodPhase, deleted *metav1.Time) *corev1.Pod {
		p := &corev1.Pod{Status: corev1.PodStatus{Phase: phase}}
		p.Name, p.DeletionTimestamp = "op", deleted
		if uid == "owner" {
			p.UID = "owner"
		}
		return p
	}
	lost := &corev1.Node{Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}}}
	for _, c := range []struct {
		pod   *corev1.Pod
		node  *corev1.Node
		alive bool
		stuck string
	}{
		{pod("owner", corev1.PodRunning, nil), nil, true, ""},
		{pod("owner", corev1.PodRunning, nil), &corev1.Node{}, true, ""},
		{pod("owner", corev1.PodRunning, nil), lost, false, "is not ready"},
		{pod("owner", corev1.PodSucceeded, nil), nil, false, "delete pod op"},
		{pod("owner", corev1.PodRunning, &metav1.Time{Time: noon.Add(-time.Hour)}), nil, true, "stuck terminating"},
		{pod("namesake", corev1.PodRunning, nil), nil, false, "garbage collector"},
		{nil, nil, false, "garbage collector"},
	} {
		got := evaluateOwner(Lock{Record: Record{OwnerUID: "owner"}}, c.pod, c.node, noon)
		if got.Alive != c.alive || !strings.Contains(got.Stuck.String(), c.stuck) || (got.Stuck.String() == "") != (c.stuck == "") {
			t.Errorf("want alive=%v and %q, got %+v", c.alive, c.stuck, got)
		}
	}
}
