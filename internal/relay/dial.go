package relay

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

const dialTimeout = 10 * time.Second

var (
	errUndialable = errors.New("link-local, multicast and unspecified addresses are never dialled")
	errOtherHost  = errors.New("this is not the relay's own host, and neither its token nor an unverified connection goes to another")
)

// newDialer judges each address after DNS and before the connection, so no name gets around it.
func newDialer(ownHostOnly bool) *net.Dialer {
	return &net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return mayDial(peer.Addr().Unmap(), ownHostOnly)
	}}
}

// mayDial asks the kernel which addresses are this host's. A Node's status could claim any.
func mayDial(ip netip.Addr, ownHostOnly bool) error {
	if !config.Dialable(ip) {
		return errUndialable
	}
	if !ownHostOnly || ip.IsLoopback() {
		return nil
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(ip.AsSlice())
	}) {
		return errOtherHost
	}
	return nil
}
