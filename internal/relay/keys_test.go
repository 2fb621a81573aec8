package relay

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestKeysAreReadOnlyUnderThePKIDirs(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"pki/key", "pki/etcd/key", "pki-other/key", "secret"} {
		lab.Replace(t, filepath.Join(root, name), "content")
	}
	for link, target := range map[string]string{
		"pki/relative": "etcd/key", "pki/absolute": root + "/pki/key", "alias": "pki",
		"pki/out": "../secret", "pki/up": root,
	} {
		lab.Must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	lab.Must(t, syscall.Mkfifo(root+"/pki/fifo", 0o600))
	lab.Replace(t, root+"/pki/huge", string(make([]byte, maxKeyFileBytes+1)))

	const outside = "outside --relay.pki-dir"
	for _, dir := range []string{"/pki", "/pki/", "/alias"} {
		for path, problem := range map[string]string{
			"/pki/key": "", "/pki/etcd/key": "", "/pki/relative": "", "/pki/absolute": "", "/alias/key": "",
			"/secret": outside, "/pki/../secret": outside, "/pki-other/key": outside, "/pki/out": outside, "/pki/up/secret": outside,
			"/pki/absent": "cannot find", "/pki/etcd": "not a regular file", "/pki/fifo": "not a regular file", "/pki/huge": "1 MiB",
		} {
			content, err := pkiDirs{root + "/absent", root + dir}.read(root + path)
			if problem != "" {
				mustFail(t, err, problem)
			} else if content != "content" {
				t.Errorf("%s under %s: got %q, %v", path, dir, content, err)
			}
		}
	}
	_, err := pkiDirs{}.read(root + "/pki/key")
	mustFail(t, err, "without --relay.pki-dir")
}

// rotation replaces files in a directory, and calls between at each state that a reader could meet.
type rotation func(t *testing.T, dir string, files map[string]string, between func())

var rotations = map[string]rotation{
	"rename": func(t *testing.T, dir string, files map[string]string, between func()) {
		t.Helper()
		for name, content := range files {
			lab.Replace(t, filepath.Join(dir, name), content)
			between()
		}
	},
	// This is how a kubelet updates a volume.
	"symlink": func(t *testing.T, dir string, files map[string]string, between func()) {
		t.Helper()
		data := filepath.Join(dir, "..data")
		old, _ := filepath.EvalSymlinks(data)
		next, err := os.MkdirTemp(dir, "..") //nolint:usetesting // it must lie in dir
		lab.Must(t, err)
		for name, content := range files {
			lab.Replace(t, filepath.Join(next, name), content)
			_ = os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)) // it exists after the first time
		}
		lab.Must(t, os.Symlink(filepath.Base(next), data+"_tmp"))
		lab.Must(t, os.Rename(data+"_tmp", data))
		lab.Must(t, os.RemoveAll(old))
		between()
	},
}

func TestKeysRotateUnderLoad(t *testing.T) {
	t.Parallel()
	for name, rotate := range rotations {
		t.Run(name, func(t *testing.T) {
			l, next := lab.New(t), lab.NewCA(t, "next")
			oldCA, newCA := lab.ReadFile(t, l.CA.CertFile), lab.ReadFile(t, next.CertFile)
			filesOf := func(ca string, pair lab.KeyPair) map[string]string {
				return map[string]string{"ca.crt": ca, "tls.crt": lab.ReadFile(t, pair.CertFile), "tls.key": lab.ReadFile(t, pair.KeyFile)}
			}
			// etcd reads its own certificate at each handshake, but its CAs only once.
			server, serverDir := lab.Subject{Name: "etcd", Hosts: []string{l.Host(1).IP}}, t.TempDir()
			rotations["symlink"](t, serverDir, filesOf(oldCA+newCA, l.CA.Issue(server)), func() {})
			etcd := l.StartEtcd(lab.EtcdOptions{TLS: true, Flags: func(lab.Host) []string {
				return []string{"--trusted-ca-file=" + serverDir + "/ca.crt", "--cert-file=" + serverDir + "/tls.crt", "--key-file=" + serverDir + "/tls.key"}
			}})

			dir := t.TempDir()
			rotate(t, dir, filesOf(oldCA, etcd.ClientCert), func() {})
			keys := tlsYAML(dir+"/ca.crt", lab.KeyPair{CertFile: dir + "/tls.crt", KeyFile: dir + "/tls.key"})
			r := startReady(t, configured(t, etcdYAML("kube-etcd", etcd.Members[0].ClientURL, "auth: client-cert", keys), dir))

			expiry := time.Now().AddDate(0, 2, 0)
			renewed := next.Issue(lab.Subject{Name: "relay", NotAfter: expiry})
			t.Run("load", func(t *testing.T) {
				more := r.as(t, "").load("/metrics/kube-etcd")
				rotate(t, dir, filesOf(oldCA+newCA, renewed), more)
				rotations["symlink"](t, serverDir, filesOf(oldCA+newCA, next.Issue(server)), more)
				rotate(t, dir, filesOf(newCA, renewed), more)
				lab.Must(t, os.Remove(dir+"/tls.key"))
				more()
			})
			lab.Must(t, r.hasMetrics(fmt.Sprintf(`control_plane_relay_client_cert_expiry_timestamp_seconds{upstream="kube-etcd"} %d`, expiry.Unix())))

			// No connection that an earlier CA vouched for is used again.
			rotate(t, dir, filesOf(oldCA, renewed), func() {})
			r.expect("/metrics/kube-etcd", http.StatusBadGateway, "untrusted CA")
		})
	}
}
