package testenv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

var moduleRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("cannot find the module's root: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(out))), nil
})

// Path is the absolute path of a file, given from the root of the module.
func Path(t T, elem ...string) string {
	t.Helper()
	root, err := moduleRoot()
	Check(t, err)
	return filepath.Join(root, filepath.Join(elem...))
}

// Cached returns a folder under .cache that fill has filled, now or in an
// earlier run. Processes that ask at the same time wait for the first.
func Cached(t T, name string, fill func(dir string)) string {
	t.Helper()
	dir := Path(t, ".cache", name)
	Check(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	lock, err := os.Create(dir + ".lock")
	Check(t, err)
	defer lock.Close()
	Check(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))

	if complete := filepath.Join(dir, ".complete"); !exists(complete) {
		t.Logf("Preparing .cache/%s, which happens once.", name)
		Check(t, os.RemoveAll(dir))
		Check(t, os.Mkdir(dir, 0o755))
		fill(dir)
		WriteFile(t, complete, "")
	}
	return dir
}

// TempDir is a new folder that is removed when t ends.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "provider-pulsar-")
	Check(t, err)
	t.Cleanup(func() { Check(t, os.RemoveAll(dir)) })
	return dir
}

// WriteFile writes a file and returns its path.
func WriteFile(t T, path, content string) string {
	t.Helper()
	Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// ReadFile returns a file's content.
func ReadFile(t T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	Check(t, err)
	return string(content)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}

var runName = fmt.Sprintf("%s-%s-%d", filepath.Base(os.Args[0]), time.Now().Format("20060102-150405"), os.Getpid())

// newLog makes an empty log file, which outlives the run.
func newLog(t T, name string) string {
	t.Helper()
	dir := Path(t, "_output", "logs", runName)
	Check(t, os.MkdirAll(dir, 0o755))
	file, err := os.CreateTemp(dir, name+"-*.log")
	Check(t, err)
	Check(t, file.Close())
	return file.Name()
}
