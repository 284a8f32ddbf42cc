package testenv

import (
	"path/filepath"
	"strings"
)

// Examples is the files at the top of examples/ as one YAML stream, with their
// configs pointed at the given broker. Those in subfolders need other servers.
func Examples(t T, pulsar *Pulsar) string {
	t.Helper()
	files, err := filepath.Glob(Path(t, "examples", "*.yaml"))
	Check(t, err)
	var stream strings.Builder
	for _, file := range files {
		stream.WriteString(ReadFile(t, file) + "\n---\n")
	}
	return strings.NewReplacer(
		"http://pulsar-broker.pulsar:8080", pulsar.URL,
		"pulsar://pulsar-broker.pulsar:6650", pulsar.ServiceURL,
	).Replace(stream.String())
}
