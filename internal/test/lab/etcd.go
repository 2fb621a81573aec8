package lab

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// EtcdOptions describes an etcd cluster. The zero value is one plain member on cp1.
type EtcdOptions struct {
	Hosts []Host
	// Program is the path of an etcd to run in place of the pinned one.
	Program string
	// TLS puts the client port behind client certificates from the lab's CA.
	TLS bool
	// ClientPort is 2379 by default. The peer port is the next one.
	ClientPort int
	// MetricsPort, if set, is a plain metrics listener on each host's address.
	MetricsPort int
	// Partitions sends the members' traffic through proxies, which Isolate needs.
	Partitions bool
	// Flags returns a member's further flags. They come last, so they win.
	Flags func(Host) []string
}

// Etcd is a running etcd cluster.
type Etcd struct {
	Members []*EtcdMember
	// ClientCert is the API server's certificate, if the cluster wants one.
	ClientCert KeyPair
	// Client may talk to every member.
	Client Client

	lab     *Lab
	options EtcdOptions
	network peerNetwork
}

// EtcdMember is one etcd process.
type EtcdMember struct {
	*Component
	ClientURL string
	PeerURL   string
	DataDir   string
}

// StartEtcd starts a cluster and waits until it has a leader.
func (l *Lab) StartEtcd(options EtcdOptions) *Etcd {
	l.t.Helper()
	if options.Hosts == nil {
		options.Hosts = l.Hosts(1)
	}
	options.ClientPort = cmp.Or(options.ClientPort, 2379)
	etcd := &Etcd{lab: l, options: options}
	if options.TLS {
		etcd.ClientCert = l.CA.Issue(Subject{Name: "kube-apiserver-etcd-client"})
		etcd.Client.TLS = l.CA.TLSConfig(etcd.ClientCert)
	}
	for _, host := range options.Hosts {
		etcd.launch(host, options.Hosts)
	}
	for _, member := range etcd.Members {
		member.WaitReady()
	}
	return etcd
}

func (e *Etcd) launch(host Host, cluster []Host, flags ...string) *EtcdMember {
	l, scheme := e.lab, "http://"
	l.t.Helper()
	if e.options.TLS {
		scheme = "https://"
	}
	var peers []string
	for _, peer := range cluster {
		peers = append(peers, peer.Name+"="+e.peerURL(peer))
	}
	member := &EtcdMember{ClientURL: scheme + host.Addr(e.options.ClientPort), PeerURL: e.peerURL(host), DataDir: filepath.Join(l.newDir(), "data")}
	if e.options.Partitions {
		flags = append(flags, "--listen-peer-urls=http://"+e.network.proxy(l.t, host, member.PeerURL))
	}
	member.Component = &Component{Name: "etcd", Host: host, Addr: host.Addr(e.options.ClientPort), Process: l.launch(Command{
		Path:     cmp.Or(e.options.Program, Program(l.t, "etcd")),
		Args:     slices.Concat(member.flags(host, peers), flags, l.etcdOptionFlags(host, e.options)),
		Hostname: host.Name,
		Ready:    e.Client.Answers(member.ClientURL + "/health"),
	})}
	e.Members = append(e.Members, member)
	return member
}

func (e *Etcd) peerURL(host Host) string { return "http://" + host.Addr(e.options.ClientPort+1) }

// AddLearner starts a member that does not vote, and appends it to Members.
func (e *Etcd) AddLearner(host Host) *EtcdMember {
	e.lab.t.Helper()
	e.AnnounceLearner(host)
	cluster := []Host{host}
	for _, member := range e.Members {
		cluster = append(cluster, member.Host)
	}
	learner := e.launch(host, cluster, "--initial-cluster-state=existing")
	learner.Ready = func() error { return e.shows(learner, "etcd_server_is_learner 1", "etcd_server_has_leader 1") }
	learner.WaitReady()
	return learner
}

// Remove takes a member out of the cluster and out of Members, and ends its process.
func (e *Etcd) Remove(member *EtcdMember) {
	e.lab.t.Helper()
	e.expel(member)
	e.Members = slices.DeleteFunc(slices.Clone(e.Members), func(m *EtcdMember) bool { return m == member })
}

// Leading waits until a member leads, and returns it.
func (e *Etcd) Leading() *EtcdMember {
	e.lab.t.Helper()
	var i int
	Wait(e.lab.t, "etcd to have a leader", func() error {
		if i = slices.IndexFunc(e.Members, func(m *EtcdMember) bool { return e.shows(m, "etcd_server_is_leader 1") == nil }); i < 0 {
			return errors.New("no member leads")
		}
		return nil
	})
	return e.Members[i]
}

func (e *Etcd) shows(member *EtcdMember, lines ...string) error {
	client := e.Client
	client.Timeout = 2 * time.Second // it may be paused
	samples, err := client.Scrape(member.ClientURL + "/metrics")
	if err != nil {
		return err
	}
	return samples.Has(lines...)
}

// call repeats a request, since etcd refuses a change of members until the last one has settled.
func (e *Etcd) call(path, body string) (answer []byte) {
	e.lab.t.Helper()
	Wait(e.lab.t, "etcd to take "+path, func() (err error) {
		answer, err = e.Client.Do(http.MethodPost, e.Leading().ClientURL+path, []byte(body))
		return err
	})
	return answer
}

// ClientURLs returns each member's client URL.
func (e *Etcd) ClientURLs() []string {
	urls := make([]string, len(e.Members))
	for i, member := range e.Members {
		urls[i] = member.ClientURL
	}
	return urls
}

func (m *EtcdMember) flags(host Host, peers []string) []string {
	return []string{
		"--name=" + host.Name,
		"--data-dir=" + m.DataDir,
		"--listen-client-urls=" + m.ClientURL,
		"--advertise-client-urls=" + m.ClientURL,
		"--listen-peer-urls=" + m.PeerURL,
		"--initial-advertise-peer-urls=" + m.PeerURL,
		"--initial-cluster=" + strings.Join(peers, ","),
		"--unsafe-no-fsync", // Processes die here, but the kernel does not.
	}
}

func (l *Lab) etcdOptionFlags(host Host, options EtcdOptions) []string {
	l.t.Helper()
	var flags []string
	if options.TLS {
		cert := l.servingCert("etcd", host)
		flags = append(flags, "--client-cert-auth=true", "--trusted-ca-file="+l.CA.CertFile,
			"--cert-file="+cert.CertFile, "--key-file="+cert.KeyFile)
	}
	if options.MetricsPort != 0 {
		flags = append(flags, "--listen-metrics-urls=http://"+host.Addr(options.MetricsPort))
	}
	if options.Flags != nil {
		flags = append(flags, options.Flags(host)...)
	}
	return flags
}

// Snapshot copies the member's database and returns the copy's path.
func (m *EtcdMember) Snapshot() string {
	m.t.Helper()
	m.Pause()
	defer m.Resume()
	path := filepath.Join(m.t.TempDir(), "snapshot.db")
	Replace(m.t, path, ReadFile(m.t, filepath.Join(m.DataDir, "member", "snap", "db")))
	return path
}

// Restore kills the only member of a cluster and replaces its data, as an
// operator would after a disaster. Revisions go backwards. Launch starts it again.
func (m *EtcdMember) Restore(snapshot string) {
	m.t.Helper()
	m.Kill()
	Must(m.t, os.RemoveAll(m.DataDir))
	out, err := exec.Command(Program(m.t, "etcdutl"), "snapshot", "restore", snapshot, "--skip-hash-check",
		"--data-dir="+m.DataDir, "--name="+m.Host.Name,
		"--initial-cluster="+m.Host.Name+"="+m.PeerURL, "--initial-advertise-peer-urls="+m.PeerURL).CombinedOutput()
	if err != nil {
		m.t.Fatalf("restoring etcd: %v\n%s", err, out)
	}
}
