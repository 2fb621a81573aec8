//go:build !linux

package kube

import "net"

// awaitBytes does not wait, so other systems read every stream at once.
func awaitBytes(*net.TCPConn, int) error { return nil }
