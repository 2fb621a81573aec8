package lab

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
)

// HangDisk makes a member's syncs block, as on a detached volume, and returns once one has.
// The member needs --unsafe-no-fsync=false, and something must be writing.
// A member that is killed meanwhile may not end until its disk is freed.
func (e *Etcd) HangDisk(member *EtcdMember) (free func()) {
	l := e.lab
	l.t.Helper()
	path, err := exec.LookPath("strace")
	if err != nil {
		l.t.Fatalf("hanging a disk needs strace; install it: %v", err)
	}
	const calls, halfAnHour = "fdatasync,fsync", "1800000000"
	tracer := l.launch(Command{Path: path, Args: []string{
		"-f", "-p", strconv.Itoa(member.Pid()), "-e", "trace=" + calls, "-e", "signal=none", "-e", "inject=" + calls + ":delay_enter=" + halfAnHour,
	}})
	tracer.Ready = func() error {
		if !strings.Contains(tracer.Log(), "sync(") {
			return errors.New(member.String() + " has not tried to sync")
		}
		return nil
	}
	tracer.WaitReady()
	return tracer.Kill
}
