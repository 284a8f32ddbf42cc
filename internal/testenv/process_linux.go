package testenv

import "syscall"

// A test that panics or times out runs no cleanup.
var dieWithParent = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
