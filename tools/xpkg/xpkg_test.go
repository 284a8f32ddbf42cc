package main

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"sigs.k8s.io/yaml"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o750))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600))
	}
	return dir
}

func built(t *testing.T, arch string) string {
	t.Helper()
	b := build{
		Root:     folder(t, map[string]string{"crossplane.yaml": "kind: Provider", "crds/a.yaml": "---\nkind: A", "README.md": "no"}),
		Examples: folder(t, map[string]string{"a.yaml": "kind: Example"}),
		Binary:   filepath.Join(folder(t, map[string]string{"provider": "program for " + arch}), "provider"),
		Arch:     arch,
		Output:   filepath.Join(t.TempDir(), "p.xpkg"),
	}
	must(t, b.Run())
	return b.Output
}

func contents(t *testing.T, image v1.Image) map[string]string {
	t.Helper()
	files := map[string]string{}
	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		content, err := io.ReadAll(archive)
		must(t, err)
		files[header.Name] = string(content)
	}
}

// published pushes a package to a new registry, and returns the address of its repository.
func published(t *testing.T, archs ...string) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	repository := server.Listener.Addr().String() + "/acme/provider"
	p := push{Tag: repository + ":v1.0.0"}
	for _, arch := range archs {
		p.Files = append(p.Files, built(t, arch))
	}
	must(t, p.Run())
	return repository
}

func TestEachArchitecturePullsItsOwnProgramWithRootsAndManifests(t *testing.T) {
	archs := []string{"amd64", "arm64"}
	expectPackage(t, published(t, archs...), archs, "---\nkind: A\n---\nkind: Provider\n", "", "", "base", "upbound")
}

func TestACopyKeepsEachProgramAndHasOnlyItsOwnManifests(t *testing.T) {
	for _, archs := range [][]string{{"amd64", "arm64"}, {"amd64"}} {
		source := published(t, archs...)
		c := clone{Source: source + ":v1.0.0", Target: source + "-copy", Root: folder(t, map[string]string{"crossplane.yaml": "kind: Copy"})}
		must(t, c.Run())
		expectPackage(t, c.Target, archs, "---\nkind: Copy\n", "", "", "", "", "base")
	}
}

func expectPackage(t *testing.T, repository string, archs []string, manifests string, layerRoles ...string) {
	t.Helper()
	tag, err := name.NewTag(repository + ":v1.0.0")
	must(t, err)
	for _, arch := range archs {
		image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		must(t, err)
		must(t, validate.Image(image))

		files := contents(t, image)
		if !x509.NewCertPool().AppendCertsFromPEM([]byte(files[rootsPath])) {
			t.Errorf("%s: %s holds no certificate", arch, rootsPath)
		}
		delete(files, rootsPath)
		if diff := cmp.Diff(map[string]string{
			"provider":          "program for " + arch,
			"package.yaml":      manifests,
			".up/examples.yaml": "---\nkind: Example\n",
		}, files); diff != "" {
			t.Errorf("%s: files (-want +got):\n%s", arch, diff)
		}

		manifest, err := image.Manifest()
		must(t, err)
		var roles []string
		for _, layer := range manifest.Layers {
			roles = append(roles, layer.Annotations[roleKey])
		}
		if diff := cmp.Diff(layerRoles, roles); diff != "" {
			t.Errorf("%s: layer roles (-want +got):\n%s", arch, diff)
		}
	}
}

func TestTheSameInputBuildsTheSameBytes(t *testing.T) {
	first, err := os.ReadFile(built(t, "amd64"))
	must(t, err)
	second, err := os.ReadFile(built(t, "amd64"))
	must(t, err)
	if !bytes.Equal(first, second) {
		t.Error("two builds differ")
	}
}

func TestAFolderWithoutCrossplaneYAMLIsRefused(t *testing.T) {
	b := build{Root: t.TempDir(), Output: filepath.Join(t.TempDir(), "p.xpkg")}
	if err := b.Run(); err == nil || !strings.Contains(err.Error(), "crossplane.yaml") {
		t.Errorf("got %v, want an error that names crossplane.yaml", err)
	}
}

func TestRenderQuotesFilesAndLeavesFunctionTemplatesAlone(t *testing.T) {
	r := render{Target: t.TempDir(), Registry: "r.example.com", Version: "v1.0.0", Source: folder(t, map[string]string{
		"top.yaml":      `{image: "[[ .Registry ]]:[[ .Version ]]", step: [[ value "sub/step.yaml" "sub/b.gotmpl" ]]}`,
		"sub/step.yaml": `template: [[ text "sub/a*.gotmpl" (index . 0) ]]`,
		"sub/a.gotmpl":  "{{ \"a\" }}\n",
		"sub/a2.gotmpl": "a: 2\n",
		"sub/b.gotmpl":  "b: [[1]]\n",
	})}
	must(t, r.Run())
	got, err := yamlStream(r.Target)
	must(t, err)
	want := "---\n" + `{image: "r.example.com:v1.0.0", step: {"template":"{{ \"a\" }}\na: 2\nb: [[1]]\n"}}` + "\n"
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Without a default, Crossplane picks at random once a cluster has a second Composition for a kind.
func TestEveryXRDDefaultsToItsOwnComposition(t *testing.T) {
	r := render{Source: "../../configuration", Target: t.TempDir(), Registry: "r.example.com", Version: "v1.0.0"}
	must(t, r.Run())
	stream, err := yamlStream(r.Target)
	must(t, err)
	defaults, compositions := map[string]string{}, map[string]string{}
	for document := range strings.SplitSeq(string(stream), "\n---\n") {
		var o struct {
			Kind     string
			Metadata struct{ Name string }
			Spec     struct {
				Names, CompositeTypeRef struct{ Kind string }
				DefaultCompositionRef   struct{ Name string }
			}
		}
		must(t, yaml.Unmarshal([]byte(document), &o))
		switch o.Kind {
		case "CompositeResourceDefinition":
			defaults[o.Spec.Names.Kind] = o.Spec.DefaultCompositionRef.Name
		case "Composition":
			compositions[o.Spec.CompositeTypeRef.Kind] = o.Metadata.Name
		}
	}
	if diff := cmp.Diff(compositions, defaults); diff != "" || len(defaults) == 0 {
		t.Errorf("the defaults of %d XRDs (-want +got):\n%s", len(defaults), diff)
	}
}

func TestADependencyIsNamedAsCrossplaneNamesIt(t *testing.T) {
	for address, want := range map[string]string{
		"r.example.com":                            "function",
		"127.0.0.1:5000/pulsar":                    "pulsar-function",
		"r.example.com/my_team/v1.2":               "myteam-v1-2-function",
		"r.example.com/" + strings.Repeat("a", 60): strings.Repeat("a", 60) + "-fu",
		"r.example.com/" + strings.Repeat("a", 62): strings.Repeat("a", 62),
	} {
		if got, err := (&render{Registry: address}).installedAs("function"); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", address, got, err, want)
		}
	}
}
