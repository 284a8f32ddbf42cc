package testenv

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A Process is a server that runs until its T ends. It can be stopped and
// started again, and all its lives share one log.
type Process struct {
	// LogFile holds the server's standard output and error.
	LogFile string

	spec   Command
	cmd    *exec.Cmd
	exited chan struct{}
}

// A Command says how to run a server.
type Command struct {
	Name string   // for its log file and in messages
	Args []string // the program, then its arguments
	Env  []string // added to the caller's environment
	Dir  string
	// Ready, if given, returns nil once the server serves.
	Ready func() error
}

// StartProcess starts a server and waits until it is ready.
func StartProcess(t T, c Command) *Process {
	t.Helper()
	p := launch(t, c)
	p.await(t)
	return p
}

func launch(t T, c Command) *Process {
	t.Helper()
	if os.Getenv("NO_SERVERS") != "" {
		t.Fatalf("make unit starts no %s. It leaves out a package whose tests mention testenv.Start, so start the server there.", c.Name)
	}
	p := &Process{LogFile: newLog(t, c.Name), spec: c}
	p.spawn(t)
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("--- end of %s\n%s", p.LogFile, tail(p.Log(t)))
		}
	})
	return p
}

// Start starts a stopped server again, and waits until it is ready.
func (p *Process) Start(t T) {
	t.Helper()
	p.spawn(t)
	p.await(t)
}

func (p *Process) spawn(t T) {
	t.Helper()
	log, err := os.OpenFile(p.LogFile, os.O_WRONLY|os.O_APPEND, 0)
	Check(t, err)
	defer log.Close()

	cmd := exec.Command(p.spec.Args[0], p.spec.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.spec.Dir, append(os.Environ(), p.spec.Env...), dieWithParent
	cmd.Stdout, cmd.Stderr = log, log
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// To Linux the parent is this thread, so it must last as long as the child.
		runtime.LockOSThread()
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait() // ProcessState has the outcome.
	}()
	Check(t, <-started)
	p.cmd, p.exited = cmd, exited
}

func (p *Process) await(t T) {
	t.Helper()
	if p.spec.Ready == nil {
		return
	}
	Within(t, 3*Patience, func() error {
		if !p.Running() {
			t.Fatalf("%s ended with %s: see %s", p.spec.Name, p.cmd.ProcessState, p.LogFile)
		}
		if err := p.spec.Ready(); err != nil {
			return fmt.Errorf("%s is not ready: %w", p.spec.Name, err)
		}
		return nil
	})
}

// Running reports whether the server is alive.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// PID is the id of the server's process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop asks the server to shut down, and kills it if that takes too long.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It fails only if the process is gone.
	defer time.AfterFunc(Patience/2, p.Kill).Stop()
	<-p.exited
}

// Kill ends the server as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It fails only if the process is gone.
	<-p.exited
}

// Log is all that the server has printed.
func (p *Process) Log(t T) string {
	t.Helper()
	return ReadFile(t, p.LogFile)
}

func tail(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	var b strings.Builder
	for _, line := range lines[max(0, len(lines)-12):] {
		fmt.Fprintf(&b, "    %.300s\n", line)
	}
	return b.String()
}

// Output runs a command to its end and returns its standard output.
func Output(t T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// FreePort reserves a loopback TCP port until t ends.
func FreePort(t T) int {
	t.Helper()
	for range 100 {
		// Below the ephemeral range, where no outgoing connection takes it while its server is down.
		port := 20000 + rand.IntN(12000)
		// The UDP port of the same number is the reservation, which other test processes see too.
		claim, err := net.ListenPacket("udp", loopback(port))
		if err != nil {
			continue
		}
		t.Cleanup(func() { Check(t, claim.Close()) })
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			Check(t, listener.Close())
			return port
		}
	}
	t.Fatalf("no loopback port is free")
	return 0
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// listening is a Ready function for a server that is ready once it accepts connections.
func listening(port int) func() error {
	return func() error {
		conn, err := net.Dial("tcp", loopback(port))
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
