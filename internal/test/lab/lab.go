// Package lab runs real etcd, Kubernetes and Prometheus processes on loopback
// addresses, for the tests, the benchmarks and the demo. It needs Linux, but not
// root. Whatever it starts ends with the test, or with the calling process.
package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
)

// TB is the part of testing.TB that the lab uses, so that a program can drive it too.
type TB interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Failed() bool
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
	TempDir() string
}

// Lab is a folder, a certificate authority and a loopback subnet of its own.
// Programs in it use their standard ports, and still never meet another lab's.
type Lab struct {
	Dir string
	CA  *CA
	// KubernetesDir, if set, holds the Kubernetes programs to run in place of the pinned ones.
	KubernetesDir string

	t        TB
	subnet   string
	tokenKey string // signs service-account tokens, for all of the lab's API servers
}

// Host is a pretend machine: a name and an address in the lab's subnet.
type Host struct {
	Name string
	IP   string
}

// Addr returns the host's address with a port.
func (h Host) Addr(port int) string {
	return net.JoinHostPort(h.IP, strconv.Itoa(port))
}

// New returns an empty lab.
func New(t TB) *Lab {
	t.Helper()
	subnet := reserve(t, "subnet", func() (string, bool) {
		return fmt.Sprintf("127.%d.%d", 1+rand.IntN(254), rand.IntN(256)), true
	})
	ca := NewCA(t, "lab")
	return &Lab{Dir: t.TempDir(), CA: ca, t: t, subnet: subnet, tokenKey: ca.Issue(Subject{Name: "tokens"}).KeyFile}
}

// For returns the same lab for a subtest: failures go to t, and what is started ends with t.
func (l *Lab) For(t TB) *Lab {
	sub := *l
	sub.t = t
	return &sub
}

// Host returns host cpN, for n from 1 to 200.
func (l *Lab) Host(n int) Host {
	return Host{Name: fmt.Sprintf("cp%d", n), IP: fmt.Sprintf("%s.%d", l.subnet, 10+n)}
}

// Hosts returns cp1 to cpN.
func (l *Lab) Hosts(n int) []Host {
	hosts := make([]Host, n)
	for i := range hosts {
		hosts[i] = l.Host(i + 1)
	}
	return hosts
}

// FreeAddr returns an unused host:port that belongs to none of the hosts.
func (l *Lab) FreeAddr() string {
	l.t.Helper()
	return Host{IP: l.subnet + ".1"}.Addr(FreePort(l.t))
}

// WriteFile writes a file in a new folder of the lab and returns its path.
func (l *Lab) WriteFile(name, content string) string {
	l.t.Helper()
	path := filepath.Join(l.newDir(), name)
	Replace(l.t, path, content)
	return path
}

func (l *Lab) newDir() string {
	l.t.Helper()
	dir, err := os.MkdirTemp(l.Dir, "")
	Must(l.t, err)
	return dir
}

// Replace writes a file by renaming, so that no reader sees half of it.
func Replace(t TB, path, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path+".new", []byte(content), 0o600))
	Must(t, os.Rename(path+".new", path))
}

// ReadFile returns a file's content. A relative path starts at the repository's root.
func ReadFile(t TB, path string) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(Root(t), path)
	}
	content, err := os.ReadFile(path)
	Must(t, err)
	return string(content)
}

// FreePort returns a port that is free on 127.0.0.1 and that no other lab will pick.
// It is below the range from which the kernel numbers outgoing connections.
func FreePort(t TB) int {
	t.Helper()
	return reserve(t, "port", func() (int, bool) {
		port := 20000 + rand.IntN(12000)
		listener, err := net.Listen("tcp", Host{IP: "127.0.0.1"}.Addr(port))
		return port, err == nil && listener.Close() == nil
	})
}

// reserve claims a value against all other processes by holding an abstract
// socket of that name, which the kernel releases however this process ends.
func reserve[T any](t TB, kind string, pick func() (value T, usable bool)) T {
	t.Helper()
	for range 1000 {
		value, usable := pick()
		if !usable {
			continue
		}
		if claim, err := net.Listen("unix", fmt.Sprintf("@control-plane-lab/%s/%v", kind, value)); err == nil {
			t.Cleanup(func() { _ = claim.Close() })
			return value
		}
	}
	panic("found no free " + kind)
}

// Must ends the test if there is an error.
func Must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
