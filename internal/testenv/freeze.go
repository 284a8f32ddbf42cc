package testenv

import "syscall"

// Freeze stops the server where it stands, as a paused virtual machine or a starved node would, until Thaw.
func (p *Process) Freeze(t T) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(syscall.SIGSTOP))
}

// Thaw lets a frozen server go on.
func (p *Process) Thaw(t T) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(syscall.SIGCONT))
}
