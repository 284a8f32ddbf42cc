// Package memory checks how much a function allocates. It is apart from testenv so that fuzz targets compile quickly.
package memory

import (
	"runtime"
	"testing"
)

// Linear fails t if f allocates more than perByte for each byte of its input, and 1 MiB besides.
// It counts the whole process, so t must not be parallel.
func Linear(t *testing.T, input, perByte int, f func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(input*perByte+1<<20) {
		t.Errorf("%d bytes of input took %d bytes of memory", input, used)
	}
}
