// Package connectors_test checks sinks, sources and functions on a real functions worker.
package connectors_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

var (
	stack       *testenv.Stack
	worker      *testenv.Worker
	commandLine string
)

func TestMain(m *testing.M) {
	testenv.Main(m, func(t testenv.T) {
		commandLine = testenv.Build(t, "./cmd/pulsar-crossplane")
		// The last two stand in for the connectors that the examples name.
		worker = testenv.ConnectorWorker(t, "test", "other", "kafka", "jdbc-postgres")
		// The broker checks the rights of a valid token. Any other call is let in, as those of the stored resources need.
		stack = testenv.StartStack(t, testenv.StartPulsar(t, testenv.PulsarOptions{
			Worker: worker, JVM: worker.RecordTokens(t), Secure: true, Conf: testenv.Conf{"anonymousUserRole": testenv.Superuser},
		}))
	})
}

// A scene is a Kubernetes namespace and the Pulsar namespace $NS/shop.
type scene struct {
	*testenv.Namespace
	t     *testing.T
	admin testenv.Admin
}

func newScene(t *testing.T) scene {
	t.Parallel()
	return newSerialScene(t)
}

func newSerialScene(t *testing.T) scene {
	s := scene{Namespace: stack.Kubernetes.NewNamespace(t), t: t, admin: stack.Pulsar.Admin(t)}
	s.admin.CreateNamespace(s.Name + "/shop")
	return s
}

// The least that each kind needs. Its name is that of its kind, and it consumes or feeds the topic "in".
var minimal = map[string]string{
	"Sink":     "archive: builtin://test, inputs: [$NS/shop/in]",
	"Function": "jar: builtin://test, inputs: [$NS/shop/in]",
	"Source":   "archive: builtin://test, topicName: $NS/shop/in",
}

func (s scene) manifest(kind, forProvider string, spec ...string) string {
	return testenv.Manifest(kind, strings.ToLower(kind), "namespace: $NS/shop, "+forProvider, spec...)
}

// apply applies a resource with more than its minimal fields.
func (s scene) apply(kind, more string) *testenv.Object {
	s.t.Helper()
	return s.Apply(s.manifest(kind, minimal[kind]+", "+more))
}

func (s scene) path(kind string) string {
	return fmt.Sprintf("/admin/v3/%ss/%s/shop/%[1]s", strings.ToLower(kind), s.Name)
}

func (s scene) expand(text string) string { return strings.ReplaceAll(text, "$NS", s.Name) }

// expect checks what the worker holds.
func (s scene) expect(kind, want string) {
	s.t.Helper()
	s.admin.Expect(s.path(kind), s.expand(want))
}

// expectQuiet checks that passes over a resource write nothing, to the worker or to the spec.
func (s scene) expectQuiet(o *testenv.Object) {
	s.t.Helper()
	writes, generation := len(s.admin.Writes("/"+s.Name+"/")), o.Get().GetGeneration()
	o.Reconcile(2)
	if more := s.admin.Writes("/" + s.Name + "/")[writes:]; len(more) > 0 || o.Get().GetGeneration() != generation {
		s.t.Errorf("%s at rest made the writes %v, and went from generation %d to %d", o, more, generation, o.Get().GetGeneration())
	}
}

// byHand creates or updates as pulsar-admin would.
func (s scene) byHand(method, kind, config string) {
	s.t.Helper()
	postForm(s.t, method, s.path(kind), part{strings.ToLower(kind) + "Config", "application/json", s.expand(config)})
}

type part struct{ name, contentType, content string }

func postForm(t *testing.T, method, path string, parts ...part) {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, p := range parts {
		w, err := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {`form-data; name="` + p.name + `"`}, "Content-Type": {p.contentType}})
		testenv.Check(t, err)
		_, err = io.WriteString(w, p.content)
		testenv.Check(t, err)
	}
	testenv.Check(t, form.Close())
	request, err := http.NewRequestWithContext(t.Context(), method, stack.Pulsar.URL+path, &body)
	testenv.Check(t, err)
	request.Header.Set("Content-Type", form.FormDataContentType())
	response, err := http.DefaultClient.Do(request)
	testenv.Check(t, err)
	defer response.Body.Close()
	if reply, _ := io.ReadAll(response.Body); response.StatusCode/100 != 2 {
		t.Fatalf("%s %s: %s %s", method, path, response.Status, reply)
	}
}

// upload stores the test function as the package tenant/namespace/name/version.
func upload(t *testing.T, name string) {
	t.Helper()
	postForm(t, http.MethodPost, "/admin/v3/packages/function/"+name,
		part{"file", "application/octet-stream", testenv.ReadFile(t, filepath.Join(worker.Functions, "test.nar"))},
		part{"metadata", "application/json", "{}"})
}

// waitLines waits until the test sink has written each of lines.
func waitLines(t *testing.T, file string, lines ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		content, _ := os.ReadFile(file) // The first message makes the file.
		for _, line := range lines {
			if !slices.Contains(strings.Split(string(content), "\n"), line) {
				return fmt.Errorf("the sink wrote %q, want the line %q", content, line)
			}
		}
		return nil
	})
}
