package lab

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Command says how to start a process.
type Command struct {
	Path string
	Args []string
	// Env is all that the process gets beside PATH and a HOME of its own, so no
	// kubeconfig, proxy or cloud credential of the user's can reach it.
	Env []string
	// Hostname is the host name that the process sees, if HostnamesWork.
	Hostname string
	// Ready, if set, is polled after each start until it returns nil.
	Ready func() error
}

// Process is a running program. Its Command may be changed before a Restart.
type Process struct {
	Command

	t    TB
	home string
	cmd  *exec.Cmd
	done chan struct{}
}

// Start starts a process and waits until it is ready. If the test fails, the end of its log is shown.
// A report of the race detector in that log fails the test.
func (l *Lab) Start(c Command) *Process {
	l.t.Helper()
	p := l.launch(c)
	p.WaitReady()
	return p
}

func (l *Lab) launch(c Command) *Process {
	l.t.Helper()
	p := &Process{Command: c, t: l.t, home: l.newDir()}
	p.Launch()
	l.t.Cleanup(func() {
		p.Kill()
		if l.t.Failed() {
			l.t.Logf("the log of %s ends:\n%s", p, p.logTail())
		}
		if _, report, found := strings.Cut(p.Log(), "WARNING: DATA RACE"); found {
			l.t.Fatalf("%s has a data race:%.8000s", p, report)
		}
	})
	return p
}

// Launch starts a process that has ended again, and does not wait for it to be ready.
func (p *Process) Launch() {
	p.t.Helper()
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	Must(p.t, err)
	defer log.Close()

	cmd := exec.Command(p.Path, p.Args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if p.Hostname != "" && HostnamesWork() {
		cmd = withHostname(p.Hostname, p.Path, p.Args...)
	}
	cmd.SysProcAttr.Setpgid = true // Ctrl-C goes to the parent alone, which ends things in order.
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	cmd.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "GORACE=atexit_sleep_ms=0"}, p.Env)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.home, log, log

	started, done := make(chan error), make(chan struct{})
	go func() {
		// Pdeathsig fires when the thread that forked ends, so keep it for as long as the child lives.
		runtime.LockOSThread()
		defer close(done)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		}
	}()
	Must(p.t, <-started)
	p.cmd, p.done = cmd, done
}

// WaitReady waits for the Command's Ready to pass, and fails at once if the process ends.
func (p *Process) WaitReady() {
	p.t.Helper()
	if p.Ready == nil {
		return
	}
	WaitFor(p.t, 2*Timeout, p.String()+" to be ready", func() error {
		if !p.Running() {
			p.t.Fatalf("%s ended with %s", p, p.cmd.ProcessState)
		}
		return p.Ready()
	})
}

// Restart kills the process if it runs, starts it again and waits until it is ready.
func (p *Process) Restart() {
	p.t.Helper()
	p.Kill()
	p.Launch()
	p.WaitReady()
}

// Kill ends the process and its children as a crash would: no lock is released.
func (p *Process) Kill() {
	if p.Running() {
		_ = syscall.Kill(-p.Pid(), syscall.SIGKILL) // It fails only if they have just ended.
	}
	<-p.done
}

// Stop sends SIGTERM and returns the exit code.
func (p *Process) Stop() int {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Pause freezes the process. Its connections stay open.
func (p *Process) Pause() { p.Signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() { p.Signal(syscall.SIGCONT) }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		Must(p.t, err)
	}
}

// Wait waits for the process to end and returns its exit code, or -1 if a signal ended it.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(Timeout):
		p.t.Fatalf("%s still runs after %s", p, Timeout)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Pid returns the id of the current run.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Log returns what all runs have written to standard output and standard error.
func (p *Process) Log() string {
	p.t.Helper()
	return ReadFile(p.t, p.logPath())
}

func (p *Process) String() string {
	return fmt.Sprintf("%s (%s)", filepath.Base(p.Path), cmp.Or(p.Hostname, fmt.Sprint("pid ", p.Pid())))
}

func (p *Process) logPath() string { return filepath.Join(p.home, "log") }

func (p *Process) logTail() string {
	lines := strings.Split(strings.TrimSpace(p.Log()), "\n")
	lines = lines[max(0, len(lines)-15):]
	for i, line := range lines {
		lines[i] = line[:min(len(line), 400)]
	}
	return strings.Join(lines, "\n")
}

// HostnamesWork reports whether the kernel lets this user give a process a host name of its own.
var HostnamesWork = sync.OnceValue(func() bool {
	return withHostname("cp1", "true").Run() == nil
})

func withHostname(hostname, path string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", slices.Concat([]string{"-c", `hostname "$0" && exec "$@"`, hostname, path}, args)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return cmd
}
