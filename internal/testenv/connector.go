package testenv

import (
	"archive/zip"
	"bytes"
	"embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed connector/*.java
var connectorSources embed.FS

const (
	connectorManifest = `
name: %s
sourceClass: connector.CountingSource
sinkClass: connector.FileSink
sinkConfigClass: connector.FileSink$Config
`
	functionManifest = `
name: %s
functionClass: connector.SuffixFunction
`
)

// ConnectorWorker is a Worker on which builtin://NAME, for each of names, is the source, the function
// and the sink of the connector folder. Each is NAME.nar in the Worker's folders.
func ConnectorWorker(t T, names ...string) *Worker {
	t.Helper()
	sources := TempDir(t)
	Check(t, os.CopyFS(sources, connectorSources))
	classes := compileJava(t, filepath.Join(sources, "connector"))

	w := &Worker{Connectors: TempDir(t), Functions: TempDir(t)}
	for _, name := range names {
		WriteFile(t, filepath.Join(w.Connectors, name+".nar"), nar(t, classes, fmt.Sprintf(connectorManifest, name)))
		WriteFile(t, filepath.Join(w.Functions, name+".nar"), nar(t, classes, fmt.Sprintf(functionManifest, name)))
	}
	return w
}

// compileJava compiles the files of a folder against the broker's jars, and returns the folder with their classes.
func compileJava(t T, sources string) (classes string) {
	t.Helper()
	classes = TempDir(t)
	files, err := filepath.Glob(filepath.Join(sources, "*.java"))
	Check(t, err)
	// The launcher expands the class path's wildcard, and the compiler inherits the result.
	Output(t, exec.Command(Java(t), append([]string{
		"-XX:TieredStopAtLevel=1", "--class-path", PulsarClassPath(t), "com.sun.tools.javac.Main", "-proc:none", "-d", classes,
	}, files...)...))
	return classes
}

func nar(t T, classes, manifest string) string {
	t.Helper()
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, entry := range [][2]string{
		{"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n"},
		{"META-INF/bundled-dependencies/", ""},
		{"META-INF/services/pulsar-io.yaml", manifest},
	} {
		file, err := archive.Create(entry[0])
		Check(t, err)
		_, err = io.WriteString(file, entry[1])
		Check(t, err)
	}
	Check(t, archive.AddFS(os.DirFS(classes)))
	Check(t, archive.Close())
	return content.String()
}
