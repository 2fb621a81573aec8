package relay

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const relayRules = `[
  {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]},
  {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]},
  {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]},
  {nonResourceURLs: [/metrics], verbs: [get]}]`

// plane is a control plane whose etcd wants certificates, and whose electors on cp1 listen on loopback.
type plane struct {
	lab                *lab.Lab
	api                *lab.APIServer
	etcd               *lab.Etcd
	scheduler, manager string // their instances
	schedulerPod       string
	schedulerURL       string
	token              string // may get /metrics
}

func startPlane(t testing.TB) *plane {
	t.Helper()
	l := lab.New(t)
	p := &plane{lab: l, etcd: l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(2), TLS: true, Flags: func(lab.Host) []string {
		return []string{fmt.Sprintf("--listen-metrics-urls=http://[::1]:%d", lab.FreePort(t))}
	}})}
	p.api = l.StartAPIServer(l.Host(1), p.etcd)
	for _, host := range l.Hosts(2) {
		p.api.AddNode(host)
		p.api.AddMirrorPod(&lab.Component{Name: p.api.Name, Host: host, Process: p.api.Process})
	}
	p.api.AddUnservedElectors(l.Host(2))
	p.api.Grant("relay", "monitoring", "relay", relayRules)
	p.token = p.api.MetricsToken()
	four, six := lab.FreePort(t), lab.FreePort(t)
	p.schedulerPod = p.api.AddMirrorPod(p.api.StartScheduler(l.Host(1), "--bind-address=127.0.0.1", "--secure-port="+strconv.Itoa(four)))
	p.api.AddMirrorPod(p.api.StartControllerManager(l.Host(1), "--bind-address=::1", "--secure-port="+strconv.Itoa(six)))
	p.scheduler, p.manager = l.Host(1).Addr(four), l.Host(1).Addr(six)
	p.schedulerURL = fmt.Sprintf("https://127.0.0.1:%d/metrics", four)
	return p
}

func (p *plane) options(t testing.TB, pkiDirs ...string) Options {
	t.Helper()
	return p.optionsWith(t, writeFile(t, p.api.For(t).Token("monitoring", "relay")), pkiDirs...)
}

func (p *plane) optionsWith(t testing.TB, tokenFile string, pkiDirs ...string) Options {
	t.Helper()
	kubeconfig := p.lab.For(t).TokenKubeconfig(p.api.URL, tokenFile)
	return Options{Node: "cp1", Auth: Auth{token: true}, PKIDirs: pkiDirs, Kube: kube.Options{Kubeconfig: kubeconfig}, Web: webFlags("")}
}

func (p *plane) electors() []string {
	return []string{"/metrics/kube-controller-manager " + p.manager + " pod local", "/metrics/kube-scheduler " + p.scheduler + " pod local"}
}

func (p *plane) table() []string {
	electors := p.electors()
	return []string{electors[0], "/metrics/kube-etcd " + p.etcd.Members[0].Addr + " member-list local", remote(p.etcd.Members[1].Addr), electors[1]}
}

// The subtests share one control plane, and the last ones break it.
func TestOnAControlPlane(t *testing.T) {
	t.Parallel()
	p := startPlane(t)
	t.Run("serves loopback listeners and etcd", p.servesItsHost)
	t.Run("serves a stacked etcd with no key", p.servesStackedEtcd)
	t.Run("refuses keys outside the PKI directories", p.refusesOtherKeys)
	t.Run("says why it has no table", p.explainsNoTable)
	t.Run("reviews tokens", p.reviewsTokens)
	t.Run("sends only its own token", p.sendsOwnToken)
	t.Run("follows its token's rotation", p.rotatesOwnToken)
	t.Run("a member moves when its relay dies", p.movesMembers)
	t.Run("outlives pods and the API server", p.outlivesTheAPI)
}

func (p *plane) servesItsHost(t *testing.T) {
	r := start(t, p.options(t, p.lab.CA.Dir)).as(t, p.token)
	targets := r.awaitTable(p.table()...)
	want := map[string]string{
		"job": "kube-scheduler", "instance": p.scheduler, "__scheme__": "https", "__metrics_path__": "/metrics/kube-scheduler",
		component.MetaPrefix + "component": "kube-scheduler", component.MetaPrefix + "auth": "token", component.MetaPrefix + "node": "cp1",
		component.MetaPrefix + "local": "true", component.MetaPrefix + "source": "pod", component.MetaPrefix + "problem": "",
		component.MetaPrefix + "protocol": "1",
	}
	if !maps.Equal(targets[3].Labels, want) || targets[2].Meta("node") != "" {
		t.Errorf("got %v, want the last to be %v, and no node on the one before", targets, want)
	}
	r.expect("/metrics/kube-scheduler", http.StatusOK, `leader_election_master_status{name="kube-scheduler"}`)
	r.expect("/metrics/kube-controller-manager", http.StatusOK, `leader_election_master_status{name="kube-controller-manager"}`)
	r.expect("/metrics/kube-etcd", http.StatusOK, "etcd_server_has_leader 1")
	r.expect("/metrics/kube-etcd/"+p.etcd.Members[1].Addr, http.StatusOK, "etcd_server_has_leader 1")
}

func (p *plane) servesStackedEtcd(t *testing.T) {
	api, first, own := p.api.For(t), p.etcd.Members[0], p.etcd.Members[1]
	pod := api.AddMirrorPod(own.Component)
	without, with := p.options(t), p.options(t, p.lab.CA.Dir)
	without.Node, with.Node = "cp2", "cp2"
	start(t, with).awaitTable("/metrics/kube-etcd "+own.Addr+" member-list local", remote(first.Addr))
	r := start(t, without).as(t, p.token)
	r.awaitTable("/metrics/kube-etcd " + own.Addr + " pod local")

	api.Delete(pod)
	marker, line := p.addDeadPod(t, own.Host)
	r.awaitTable(line, "/metrics/kube-etcd "+own.Addr+" pod local")
	r.expect("/metrics/kube-etcd", http.StatusOK, "etcd_server_has_leader 1")
	api.Delete(marker)
}

// addDeadPod returns the pod's path and its line of the table. Events come in
// order, so that line proves that the relay has seen all that went before.
func (p *plane) addDeadPod(t *testing.T, host lab.Host) (path, line string) {
	t.Helper()
	port := lab.FreePort(t)
	path = p.api.For(t).AddMirrorPod(&lab.Component{Name: "cloud-controller-manager", Host: host, Process: &lab.Process{
		Command: lab.Command{Args: []string{"--bind-address=127.0.0.1", "--secure-port=" + strconv.Itoa(port)}},
	}})
	return path, "/metrics/cloud-controller-manager " + host.Addr(port) + " pod local unreachable"
}

func (p *plane) refusesOtherKeys(t *testing.T) {
	for want, dirs := range map[string][]string{"outside --relay.pki-dir": {t.TempDir()}, "without --relay.pki-dir": nil} {
		r := start(t, p.options(t, dirs...)).as(t, p.token)
		r.awaitTable(p.electors()...)
		r.expect("/metrics/kube-etcd", http.StatusNotFound)
		if !strings.Contains(r.log.String(), want) {
			t.Errorf("the log does not say %q", want)
		}
	}
}

func (p *plane) explainsNoTable(t *testing.T) {
	misnamed := p.options(t)
	misnamed.Node = "cp9"
	start(t, misnamed).await("/sd", http.StatusServiceUnavailable, `no Node named "cp9"`)

	r := start(t, p.optionsWith(t, writeFile(t, p.api.For(t).Token("monitoring", "nobody"))))
	r.await("/-/ready", http.StatusServiceUnavailable, "verbs: [list, watch]")
	r.expect("/-/healthy", http.StatusOK)
	r.as(t, p.token).expect("/metrics", http.StatusServiceUnavailable, "gives no review")
}

func (p *plane) reviewsTokens(t *testing.T) {
	api, r := p.api.For(t), startReady(t, p.options(t))
	const path = "/metrics/kube-scheduler"
	r.expect(path, http.StatusUnauthorized)
	r.expect("/metrics", http.StatusUnauthorized)
	r.expect("/metrics/absent", http.StatusUnauthorized)
	r.as(t, "nonsense").expect(path, http.StatusUnauthorized)
	r.as(t, api.Token("monitoring", "nobody")).expect(path, http.StatusForbidden, "/metrics")

	binding := api.Grant("short-lived", "monitoring", "short-lived", `[{nonResourceURLs: [/metrics], verbs: [get]}]`)
	caller := r.as(t, api.Token("monitoring", "short-lived"))
	caller.await(path, http.StatusOK)
	api.Delete(binding)
	caller.expect(path, http.StatusOK)
	lab.Wait(t, "the revoked token to be refused", func() error {
		r.pass(reviewInterval)
		return caller.answers(path, http.StatusForbidden)
	})
	if strings.Contains(r.log.String(), caller.caller.Token) {
		t.Error("the log holds a token")
	}
}

func (p *plane) sendsOwnToken(t *testing.T) {
	echo := func(w http.ResponseWriter, request *http.Request) {
		_, _ = fmt.Fprintf(w, "%q", request.Header["Authorization"])
	}
	ca := lab.NewCA(t, "component")
	secure := fake(t, ca.TLSConfig(ca.Issue(lab.Subject{})), echo)
	own := p.api.For(t).Token("monitoring", "relay")
	opts := p.optionsWith(t, writeFile(t, own+"\n"))
	opts.ConfigFile = configured(t, "{component: kube-scheduler, instance: '192.0.2.1:10259', auth: token, url: '"+secure+"'},"+
		etcdYAML("kube-etcd-open", secure)+","+etcdYAML("kube-etcd-plain", fake(t, nil, echo))).ConfigFile
	r := startReady(t, opts).as(t, p.token)
	r.expect("/metrics/kube-scheduler", http.StatusOK, `["Bearer `+own+`"]`) // and the config wins over the pod
	r.expect("/metrics/kube-etcd-open", http.StatusOK, "[]")
	r.expect("/metrics/kube-etcd-plain", http.StatusOK, "[]")
}

func (p *plane) rotatesOwnToken(t *testing.T) {
	var accepted atomic.Value
	ca := lab.NewCA(t, "component")
	upstream := fake(t, ca.TLSConfig(ca.Issue(lab.Subject{})), func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != accepted.Load() {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	for name, rotate := range rotations {
		t.Run(name, func(t *testing.T) {
			api, dir := p.api.For(t), t.TempDir()
			install := func(between func()) string {
				token := api.Token("monitoring", "relay")
				rotate(t, dir, map[string]string{"token": token}, between)
				return "Bearer " + token
			}
			accepted.Store(install(func() {}))
			opts := p.optionsWith(t, dir+"/token")
			opts.ConfigFile = configured(t, etcdYAML("kube-etcd-strict", upstream, "auth: token")).ConfigFile
			r := startReady(t, opts).as(t, p.token)
			r.expect("/metrics/kube-etcd-strict", http.StatusOK)
			t.Run("load", func(t *testing.T) {
				more := r.as(t, p.token).load("/metrics/kube-scheduler")
				more()
				rotate(t, dir, map[string]string{"token": ""}, more)
				install(more)
			})
			accepted.Store(install(func() {}))
			_, _ = r.caller.Get(r.url + "/metrics/kube-etcd-strict") // the old token may be tried once more
			r.expect("/metrics/kube-etcd-strict", http.StatusOK)
		})
	}
}

func (p *plane) outlivesTheAPI(t *testing.T) {
	api := p.api.For(t)
	r := start(t, p.options(t, p.lab.CA.Dir)).as(t, p.token)
	unknown := r.as(t, api.MetricsToken())
	r.awaitTable(p.table()...)
	r.expect("/metrics/kube-etcd", http.StatusOK)

	withState := p.stateOptions(t)
	t.Run("a first run saves its state", func(t *testing.T) {
		start(t, withState).awaitTable(p.table()...)
		lab.Wait(t, "the state file", func() error {
			content, _ := os.ReadFile(withState.StateFile)
			return holds(strings.Contains(string(content), p.etcd.Members[1].PeerURL))
		})
	})

	api.Delete(p.schedulerPod)
	_, line := p.addDeadPod(t, p.lab.Host(1))
	r.awaitTable(append([]string{line}, p.table()...)...)

	for _, fail := range []func(){p.api.Pause, p.api.Kill} {
		fail()
		r.pass(time.Hour)
		r.expect("/metrics/kube-etcd", http.StatusOK)
		unknown.expect("/metrics/kube-etcd", http.StatusServiceUnavailable, "not yet admitted")
		r.expect("/metrics/kube-etcd", http.StatusOK)
		r.expect("/sd", http.StatusOK, "/metrics/kube-scheduler")
	}
	p.etcd.Members[1].Kill()
	r.await("/metrics/kube-etcd", http.StatusOK, "etcd_server_has_leader 0")
	r.pass(outageGrace)
	r.expect("/metrics/kube-etcd", http.StatusServiceUnavailable)

	restartWithState := func() *running {
		restarted := startReady(t, withState)
		restarted.caller.TLS.Certificates = p.lab.CA.TLSConfig(p.lab.CA.Issue(lab.Subject{Name: "prometheus"})).Certificates
		restarted.expect("/metrics/kube-etcd/"+p.etcd.Members[1].Addr, http.StatusBadGateway, "connection refused")
		return restarted
	}
	restartWithState().expect("/metrics/kube-etcd", http.StatusOK, "etcd_server_has_leader 0")
	p.etcd.Members[0].Kill() // now only the file knows the members
	restartWithState()
}
