package lab

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// APIServer is a running kube-apiserver with RBAC and service-account tokens.
type APIServer struct {
	*Component
	URL     string
	Version *version.Version
	Etcd    *Etcd
	// Admin, and the user in the file Kubeconfig, may do anything.
	Admin      Client
	Kubeconfig string

	lab *Lab
}

// StartAPI starts the least that is a cluster: one plain etcd and one API server, on cp1.
func (l *Lab) StartAPI(flags ...string) *APIServer {
	l.t.Helper()
	return l.StartAPIServer(l.Host(1), l.StartEtcd(EtcdOptions{}), flags...)
}

// StartAPIServer starts an API server on port 6443 of host. The given flags come last, so they win.
func (l *Lab) StartAPIServer(host Host, etcd *Etcd, flags ...string) *APIServer {
	l.t.Helper()
	path := l.kubernetesProgram("kube-apiserver")
	out, err := exec.Command(path, "--version").Output()
	Must(l.t, err)
	api := &APIServer{URL: "https://" + host.Addr(6443), Etcd: etcd, lab: l}
	api.Version, err = version.ParseGeneric(strings.TrimPrefix(strings.TrimSpace(string(out)), "Kubernetes "))
	Must(l.t, err)

	admin := l.CA.Issue(Subject{Name: "admin", Groups: []string{"system:masters"}})
	api.Admin = Client{TLS: l.CA.TLSConfig(admin)}
	api.Kubeconfig = l.kubeconfig(api.URL, fmt.Sprintf("client-certificate: %q, client-key: %q", admin.CertFile, admin.KeyFile))
	api.Component = &Component{Name: "kube-apiserver", Host: host, Addr: host.Addr(6443), Process: l.Start(Command{
		Path:     path,
		Args:     slices.Concat(api.flags(host), flags),
		Hostname: host.Name,
		Ready:    api.ready,
	})}
	return api
}

// For returns the same API server for a subtest, as Lab.For does.
func (a *APIServer) For(t TB) *APIServer {
	sub := *a
	sub.lab = a.lab.For(t)
	return &sub
}

// TokenKubeconfig writes a kubeconfig for server whose user is the token in a file.
func (l *Lab) TokenKubeconfig(server, tokenFile string) string {
	l.t.Helper()
	return l.kubeconfig(server, fmt.Sprintf("tokenFile: %q", tokenFile))
}

func (l *Lab) kubeconfig(server, user string) string {
	l.t.Helper()
	return l.WriteFile("kubeconfig", fmt.Sprintf(`apiVersion: v1
kind: Config
clusters: [{name: lab, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: lab, user: {%s}}]
contexts: [{name: lab, context: {cluster: lab, user: lab}}]
current-context: lab
`, server, l.CA.CertFile, user))
}

func (l *Lab) kubernetesProgram(name string) string {
	l.t.Helper()
	if l.KubernetesDir != "" {
		return filepath.Join(l.KubernetesDir, name)
	}
	return Program(l.t, name)
}

func (a *APIServer) flags(host Host) []string {
	l := a.lab
	serving, proxy := l.servingCert("kube-apiserver", host), l.CA.Issue(Subject{Name: "front-proxy-client"})
	flags := []string{
		"--advertise-address=" + host.IP,
		"--bind-address=" + host.IP,
		"--secure-port=6443",
		"--tls-cert-file=" + serving.CertFile,
		"--tls-private-key-file=" + serving.KeyFile,
		"--client-ca-file=" + l.CA.CertFile,
		"--authorization-mode=Node,RBAC",
		"--allow-privileged=true",
		"--etcd-servers=" + strings.Join(a.Etcd.ClientURLs(), ","),
		"--service-cluster-ip-range=192.0.2.0/24",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + l.tokenKey,
		"--service-account-signing-key-file=" + l.tokenKey,
		"--requestheader-client-ca-file=" + l.CA.CertFile,
		"--requestheader-allowed-names=front-proxy-client",
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group",
		"--proxy-client-cert-file=" + proxy.CertFile,
		"--proxy-client-key-file=" + proxy.KeyFile,
		"--endpoint-reconciler-type=none",            // Endpoints cannot hold a loopback address.
		"--disable-admission-plugins=ServiceAccount", // Pods need no controller-manager then.
	}
	if cert := a.Etcd.ClientCert; cert != (KeyPair{}) {
		flags = append(flags, "--etcd-cafile="+l.CA.CertFile, "--etcd-certfile="+cert.CertFile, "--etcd-keyfile="+cert.KeyFile)
	}
	if a.Version.Minor() < 20 {
		flags = append(flags, "--insecure-port=0")
	}
	return flags
}

func (a *APIServer) ready() error {
	// The built-in namespaces may appear after /readyz passes.
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/kube-node-lease"} {
		if _, err := a.Admin.Get(a.URL + path); err != nil {
			return err
		}
	}
	return nil
}
