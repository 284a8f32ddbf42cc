package policies

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing/fstest"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// Options are those of a broker that accepts every policy, once it is furnished.
func Options(t testenv.T) testenv.PulsarOptions {
	return testenv.PulsarOptions{Conf: testenv.Conf{"entryFiltersDirectory": entryFilters(t, "first", "second"), "enableShadowTopics": "true"}}
}

// Furnish creates what some policies refer to. No broker runs at the other clusters' address.
func Furnish(t testenv.T, pulsar *testenv.Pulsar) {
	admin := pulsar.Admin(t)
	nowhere := fmt.Sprintf(`{"serviceUrl": "http://127.0.0.1:%[1]d", "brokerServiceUrl": "pulsar://127.0.0.1:%[1]d"}`, testenv.FreePort(t))
	admin.Put("clusters/north", nowhere)
	admin.Put("clusters/west", nowhere)
	for _, name := range []string{"first", "second"} {
		admin.Put("resourcegroups/"+name, "{}")
		admin.Put("persistent/public/default/"+name, "")
	}
}

// entryFilters builds a folder of entry filters, since a broker accepts only the names of installed ones.
func entryFilters(t testenv.T, names ...string) string {
	dir := testenv.TempDir(t)
	source := testenv.Path(t, "test", "policies", "testdata", "Accept.java")
	testenv.Output(t, exec.Command(testenv.Java(t)+"c", "-proc:none", "-cp", testenv.PulsarClassPath(t), "-d", dir, source))
	for _, name := range names {
		var nar bytes.Buffer
		archive := zip.NewWriter(&nar)
		testenv.Check(t, archive.AddFS(fstest.MapFS{
			"Accept.class":                       {Data: []byte(testenv.ReadFile(t, filepath.Join(dir, "Accept.class")))},
			"META-INF/services/entry_filter.yml": {Data: []byte("{name: " + name + ", entryFilterClass: Accept}")},
		}))
		testenv.Check(t, archive.Close())
		testenv.WriteFile(t, filepath.Join(dir, name+".nar"), nar.String())
	}
	return dir
}
