package lab

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// InOwnNamespaces lets a top-level test own fixed ports and mounts. It runs the test again, with a network
// that has only loopback, and reports whether this is that second run. Otherwise the test should return.
func InOwnNamespaces(t *testing.T) bool {
	t.Helper()
	const mark = "LAB_IN_OWN_NAMESPACES"
	if os.Getenv(mark) != "" {
		socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
		Must(t, err)
		loopback, err := unix.NewIfreq("lo")
		Must(t, err)
		loopback.SetUint16(unix.IFF_UP)
		Must(t, errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback), unix.Close(socket)))
		return true
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), mark+"=1")
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v (this test needs user namespaces)\n%s", err, output)
	}
	return false
}
