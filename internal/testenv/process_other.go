//go:build !linux

package testenv

import "syscall"

var dieWithParent *syscall.SysProcAttr
