package lab

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// EtcdOptions describes an etcd cluster. The zero value is one plain member on cp1.
type EtcdOptions struct {
	Hosts []Host
	// TLS puts the client port behind client certificates from the lab's CA.
	TLS bool
	// ClientPort is 2379 by default. The peer port is the next one.
	ClientPort int
	// MetricsPort, if set, is a plain metrics listener on each host's address.
	MetricsPort int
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
	etcd, scheme, port := &Etcd{}, "http://", cmp.Or(options.ClientPort, 2379)
	if options.TLS {
		scheme = "https://"
		etcd.ClientCert = l.CA.Issue(Subject{Name: "kube-apiserver-etcd-client"})
		etcd.Client.TLS = l.CA.TLSConfig(etcd.ClientCert)
	}
	var peers []string
	for _, host := range options.Hosts {
		peers = append(peers, host.Name+"=http://"+host.Addr(port+1))
	}
	for _, host := range options.Hosts {
		member := &EtcdMember{
			ClientURL: scheme + host.Addr(port),
			PeerURL:   "http://" + host.Addr(port+1),
			DataDir:   filepath.Join(l.newDir(), "data"),
		}
		member.Component = &Component{Name: "etcd", Host: host, Addr: host.Addr(port), Process: l.launch(Command{
			Path:     Program(l.t, "etcd"),
			Args:     append(member.flags(host, peers), l.etcdOptionFlags(host, options)...),
			Hostname: host.Name,
			Ready:    etcd.Client.Answers(member.ClientURL + "/health"),
		})}
		etcd.Members = append(etcd.Members, member)
	}
	for _, member := range etcd.Members {
		member.WaitReady()
	}
	return etcd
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
