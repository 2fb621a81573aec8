package netaddr

import (
	"errors"
	"testing"
)

// Guard is called on its own, so nothing is sent to these addresses.
func TestGuard(t *testing.T) {
	for want, addresses := range map[error][]string{
		nil:           {"127.0.0.1:1", "[::1]:1", "192.0.2.1:1", "[2001:db8::1]:1", "[::ffff:192.0.2.1]:1"},
		ErrUndialable: {"169.254.1.1:1", "[::ffff:169.254.1.1]:1", "[fe80::1%lo]:1", "224.0.0.1:1", "0.0.0.0:1", "[::]:1", "no address"},
	} {
		for _, address := range addresses {
			if got := Guard("tcp", address, nil); !errors.Is(got, want) {
				t.Errorf("%s: got %v, want %v", address, got, want)
			}
		}
	}
}

func TestKindsOfHost(t *testing.T) {
	type kind struct{ mayBeDialable, loopback, localhost bool }
	for host, want := range map[string]kind{
		"LocalHost":        {true, true, true},
		"127.0.0.1":        {true, true, true},
		"::1":              {true, true, true},
		"127.0.0.11":       {true, true, false},
		"192.0.2.1":        {true, false, false},
		"etcd.example.com": {true, false, false},
		"0.0.0.0":          {false, false, false},
		"fe80::1":          {false, false, false},
	} {
		if got := (kind{MayBeDialable(host), IsLoopback(host), IsLocalhost(host)}); got != want {
			t.Errorf("%s: got %+v, want %+v", host, got, want)
		}
	}
}
