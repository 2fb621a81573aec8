package relay

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

const dialTimeout = 10 * time.Second

var errOtherHost = errors.New("this is not the relay's own host, and neither its token nor an unverified connection goes to another")

// newDialer judges each address after DNS and before the connection, so no name gets around it.
func newDialer(ownHostOnly bool) *net.Dialer {
	return &net.Dialer{Timeout: dialTimeout, Control: func(network, address string, conn syscall.RawConn) error {
		if err := netaddr.Guard(network, address, conn); err != nil || !ownHostOnly {
			return err
		}
		return requireOwnHost(address)
	}}
}

// requireOwnHost asks the kernel which addresses are this host's. A Node's status could claim any.
func requireOwnHost(address string) error {
	peer, err := netip.ParseAddrPort(address)
	if err != nil || peer.Addr().IsLoopback() {
		return err
	}
	own, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(peer.Addr().AsSlice())
	}) {
		return errOtherHost
	}
	return nil
}
