package kube

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// awaitBytes returns once so many bytes can be read, the peer has closed, or the read deadline has passed.
// A sleep would not do: it holds up a burst, and the kernel would still wake Go's poller for each packet.
func awaitBytes(conn *net.TCPConn, bytes int) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	raised := false
	err = raw.Read(func(fd uintptr) (done bool) { // it is called at once, and again when the socket is readable
		if raised {
			return true
		}
		raised = setLowWater(fd, bytes) == nil
		return !raised
	})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	if err != nil || !raised {
		return err
	}
	var lowering error
	err = raw.Control(func(fd uintptr) { lowering = setLowWater(fd, 1) })
	return errors.Join(err, lowering)
}

func setLowWater(fd uintptr, bytes int) error {
	return syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVLOWAT, bytes)
}
