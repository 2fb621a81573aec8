package relay

import (
	"errors"
	"net"
	"strconv"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The dialer's judge is called on its own, so nothing is sent to these addresses.
func TestWhatMayBeDialled(t *testing.T) {
	token, unverified, verified := access{token: true, verify: true}, access{}, access{verify: true}
	for _, c := range []struct {
		access  access
		address string
		want    error
	}{
		{token, "127.0.0.1:1", nil},
		{token, "[::1]:1", nil},
		{token, "[::ffff:127.0.0.1]:1", nil},
		{token, "198.51.100.7:1", errOtherHost},
		{token, "[::ffff:198.51.100.7]:1", errOtherHost},
		{unverified, "[2001:db8::7]:1", errOtherHost},
		{verified, "198.51.100.7:1", nil},
		{verified, "169.254.0.1:1", netaddr.ErrUndialable},
		{token, "[::]:1", netaddr.ErrUndialable},
	} {
		if got := newDialer(c.access.ownHostOnly()).Control("tcp", c.address, nil); !errors.Is(got, c.want) {
			t.Errorf("%s with %+v: got %v, want %v", c.address, c.access, got, c.want)
		}
	}
}

func TestTransportsUseTheJudge(t *testing.T) {
	port := listenOn(t, "127.0.0.1:0").Addr().(*net.TCPAddr).Port
	// Unjudged, the unspecified address would lead to that listener.
	_, err := newTransport(access{verify: true}, lab.AnyServer()).DialContext(t.Context(), "tcp", "0.0.0.0:"+strconv.Itoa(port))
	mustFail(t, err, netaddr.ErrUndialable.Error())
}
