package testenv

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed recorder/*.java
var recorderSources embed.FS

const recorderConf = `
functionRuntimeFactoryClassName: recorder.Threads
functionAuthProviderClassName: recorder.Tokens
`

// RecordTokens has the worker of a secure broker write down the tokens that it is given for its instances.
// It returns the flags that the broker needs in PulsarOptions.JVM.
func (w *Worker) RecordTokens(t T) []string {
	t.Helper()
	sources := TempDir(t)
	Check(t, os.CopyFS(sources, recorderSources))
	if PulsarAtLeast(5) {
		file := filepath.Join(sources, "recorder", "Tokens.java")
		WriteFile(t, file, strings.ReplaceAll(ReadFile(t, file), "proto.Function.", "proto."))
	}
	classPath := compileJava(t, filepath.Join(sources, "recorder")) + string(os.PathListSeparator) + PulsarClassPath(t)
	w.tokens = TempDir(t)
	return []string{"--class-path", classPath, "-Drecorder.folder=" + w.tokens}
}

// Tokens lists, oldest first, the tokens that the worker was given for tenant/namespace/name. A call without one is "none".
func (w *Worker) Tokens(t T, name string) []string {
	t.Helper()
	lines, err := os.ReadFile(filepath.Join(w.tokens, name))
	if !errors.Is(err, fs.ErrNotExist) {
		Check(t, err)
	}
	return strings.Fields(string(lines))
}
