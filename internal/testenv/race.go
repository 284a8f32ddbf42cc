//go:build race

package testenv

import "os"

func init() {
	raceDetector = true
	// Only the race detector needs cgo. A go command that inherited it would compile every dependency a third time.
	_ = os.Setenv("CGO_ENABLED", "0")
	// A command that is built with it would otherwise wait a second before it exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE"))
}
