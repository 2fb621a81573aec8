// Package netaddr holds the rules on addresses that the exporter and the relay must agree on.
package netaddr

import (
	"errors"
	"net/netip"
	"strings"
	"syscall"
)

// ErrUndialable is Guard's refusal.
var ErrUndialable = errors.New("link-local, multicast and unspecified addresses are never dialled")

// Dialable reports whether an address may be listed and dialled. Most clouds' metadata services are link-local.
func Dialable(ip netip.Addr) bool {
	ip = ip.Unmap()
	return ip.IsGlobalUnicast() || ip.IsLoopback()
}

// MayBeDialable also passes any name, since Guard judges what it resolves to.
func MayBeDialable(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err != nil || Dialable(ip)
}

// Guard is a net.Dialer's Control. It runs after DNS and before the connection, so no name gets around it.
func Guard(_, address string, _ syscall.RawConn) error {
	if peer, _ := netip.ParseAddrPort(address); !Dialable(peer.Addr()) {
		return ErrUndialable
	}
	return nil
}

// IsLocalhost reports whether every host calls itself so. Other loopback addresses can stand for hosts of a lab.
func IsLocalhost(host string) bool {
	return host == "127.0.0.1" || host == "::1" || strings.EqualFold(host, "localhost")
}

// IsLoopback reports whether a host is localhost or any loopback address.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || IsLocalhost(host)
}
