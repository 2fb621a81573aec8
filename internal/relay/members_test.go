package relay

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// balance passes connections on plain loopback to the backends in turn.
func balance(t *testing.T, backends ...string) net.Listener {
	t.Helper()
	listener := listenOn(t, fmt.Sprintf("127.0.0.1:%d", lab.FreePort(t)))
	go func() {
		for i := 0; ; i++ {
			front, err := listener.Accept()
			if err != nil {
				return
			}
			back, err := new(net.Dialer).DialContext(t.Context(), "tcp", backends[i%len(backends)])
			if err != nil {
				_ = front.Close()
				continue
			}
			pipe := func(to, from net.Conn) { _, _ = io.Copy(to, from); _ = to.Close() }
			go pipe(front, back)
			go pipe(back, front)
		}
	}()
	return listener
}

func remote(address string) string {
	return fmt.Sprintf("/metrics/kube-etcd/%[1]s %[1]s member-list remote", address)
}

func TestMembersBehindALoadBalancerOutliveItAndQuorum(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(3), TLS: true})
	a, b, c := etcd.Members[0], etcd.Members[1], etcd.Members[2]
	balancer := balance(t, a.Addr, b.Addr, c.Addr)
	askAt := func(address string) Options {
		return configured(t, fmt.Sprintf("{component: etcd, member_list: {urls: ['https://%s']}, %s}", address, tlsYAML(l.CA.CertFile, etcd.ClientCert)), l.CA.Dir)
	}
	r := start(t, askAt(balancer.Addr().String()))

	ids := map[string]bool{}
	for _, target := range r.awaitTable(remote(a.Addr), remote(b.Addr), remote(c.Addr)) {
		samples, err := r.caller.Scrape(target.URL())
		lab.Must(t, err)
		ids[samples.Select("etcd_server_id")[0].Labels["server_id"]] = true
	}
	if len(ids) != 3 {
		t.Errorf("three paths led to the members %v", ids)
	}

	lab.Must(t, balancer.Close())
	a.Kill()
	b.Kill()
	r.await("/metrics/kube-etcd/"+c.Addr, http.StatusOK, "etcd_server_has_leader 0")
	r.expect("/metrics/kube-etcd/"+a.Addr, http.StatusBadGateway, "connection refused")
	afterwards := []string{remote(a.Addr) + " unreachable", remote(b.Addr) + " unreachable", remote(c.Addr)}
	start(t, askAt(c.Addr)).awaitTable(afterwards...) // a new relay gets its list with no quorum
	r.awaitTable(afterwards...)
}

func TestALearnerIsServedThoughItCannotListMembers(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	etcd := l.StartEtcd(lab.EtcdOptions{})
	voter, learner, peer := etcd.Members[0], l.Host(2).Addr(2379), "http://"+l.Host(2).Addr(2380)
	r := start(t, configured(t, fmt.Sprintf(
		"{component: etcd, instance: %[1]q, url: 'http://%[1]s', member_list: {urls: ['http://%[1]s', %[2]q]}}", learner, voter.ClientURL)))
	r.awaitTable("/metrics/kube-etcd "+learner+" config local unreachable", remote(voter.Addr))

	added, err := etcd.Client.Do(http.MethodPost, voter.ClientURL+"/v3/cluster/member/add", fmt.Appendf(nil, `{"peerURLs": [%q], "isLearner": true}`, peer))
	lab.Must(t, err)
	l.Start(lab.Command{Path: lab.Program(t, "etcd"), Args: []string{
		"--name=cp2", "--data-dir=" + t.TempDir(), "--unsafe-no-fsync", "--initial-cluster-state=existing",
		"--initial-cluster=cp1=" + voter.PeerURL + ",cp2=" + peer, "--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer,
		"--listen-client-urls=http://" + learner, "--advertise-client-urls=http://" + learner,
	}})
	r.awaitTable("/metrics/kube-etcd "+learner+" member-list local", remote(voter.Addr))
	r.expect("/metrics/kube-etcd", http.StatusOK, "etcd_server_is_learner 1")

	other := start(t, configured(t, fmt.Sprintf("{component: etcd, member_list: {urls: [%q]}}", voter.ClientURL)))
	other.awaitTable(remote(voter.Addr), remote(learner))
	_, id, _ := strings.Cut(string(added), `"ID":`)
	id, _, _ = strings.Cut(id, ",")
	_, err = etcd.Client.Do(http.MethodPost, voter.ClientURL+"/v3/cluster/member/remove", []byte(`{"ID": `+id+`}`))
	lab.Must(t, err)
	other.awaitTable(remote(voter.Addr))
}

func TestGRPCOnlyClientPorts(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	hidden := fmt.Sprintf("127.0.0.1:%d", lab.FreePort(t))
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(2), TLS: true})
	a, b := etcd.Members[0], etcd.Members[1]
	for member, httpAddress := range map[*lab.EtcdMember]string{a: a.Host.Addr(2383), b: hidden} {
		member.Args = append(member.Args, "--listen-client-http-urls=https://"+httpAddress)
		member.Ready = etcd.Client.Answers("https://" + httpAddress + "/metrics")
		member.Restart()
	}
	keys := tlsYAML(l.CA.CertFile, etcd.ClientCert)
	r := start(t, configured(t, fmt.Sprintf("{component: etcd, member_list: {urls: [%q], http_port: 2383}, %s}", b.ClientURL, keys), l.CA.Dir))
	r.awaitTable(remote(a.Addr)) // b's HTTP port is on its own loopback, as on k3s
	r.expect("/metrics/kube-etcd/"+a.Addr, http.StatusOK, "etcd_server_id")

	unaware := startReady(t, configured(t, etcdYAML("kube-etcd", a.ClientURL, "auth: client-cert", keys), l.CA.Dir))
	unaware.expect("/metrics/kube-etcd", http.StatusBadGateway, "gRPC-only")
}

func FuzzDecodeMemberList(f *testing.F) {
	intact := []byte("\x0a\x02\x10\x07\x12\x0b\x08\x07\x1a\x01p\x22\x01c\x22\x01d")
	frame := func(message []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
	}
	if list, err := decodeMemberList(frame(intact)); fmt.Sprint(list.responder, list.members) != "7 [{7 [p] [c d] false}]" {
		f.Fatalf("got %+v, %v", list, err)
	}
	for cut := range intact {
		if _, err := decodeMemberList(frame(intact[:cut])); err == nil {
			f.Errorf("the first %d bytes passed for a list", cut)
		}
	}
	f.Add(intact)
	f.Fuzz(func(t *testing.T, message []byte) {
		if list, err := decodeMemberList(frame(message)); (err == nil) != (len(list.members) > 0) {
			t.Errorf("got %+v, %v", list, err)
		}
	})
}
