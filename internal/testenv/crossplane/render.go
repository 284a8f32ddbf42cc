package crossplane

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// cli is Crossplane's command line. It needs other versions of some libraries than core does, so the tools module cannot pin it.
const cli, cliVersion = "github.com/crossplane/cli/v2/cmd/crossplane", "v2.5.0"

// CLI returns the path of Crossplane's command line. The first call compiles it.
func CLI(t testenv.T) string {
	t.Helper()
	bin := testenv.Cached(t, "crossplane-cli-"+cliVersion, func(bin string) {
		cmd := exec.Command("go", "install", "-gcflags", "all=-N -l -dwarf=false", "-ldflags", "-s -w", cli+"@"+cliVersion)
		cmd.Dir = testenv.Path(t, "test", "e2e", "tools")
		cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=auto", "CGO_ENABLED=0", "GOBIN="+bin)
		testenv.Output(t, cmd)
	})
	return filepath.Join(bin, "crossplane")
}

// A Renderer runs crossplane render with the Configuration's Compositions. Core and the function run as processes, so it needs no Docker.
type Renderer struct{ cli, core, configuration, functions string }

// StartRenderer starts the function.
func StartRenderer(t testenv.T) Renderer {
	t.Helper()
	tools, dir := buildTools(t), testenv.TempDir(t)
	r := Renderer{cli: CLI(t), core: filepath.Join(tools, "crossplane"), configuration: filepath.Join(dir, "configuration")}
	run(t, testenv.Path(t), "go", "run", "./tools/xpkg", "render", "configuration", r.configuration, "--registry", "example.com/pulsar", "--version", "v0.0.0")

	address := fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
	testenv.StartProcess(t, testenv.Command{
		Name: "function", Args: []string{filepath.Join(tools, "function-go-templating"), "--address", address, "--insecure"},
		Ready: func() error {
			conn, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			return conn.Close()
		},
	})
	r.functions = testenv.WriteFile(t, filepath.Join(dir, "functions.yaml"), `apiVersion: `+packageAPI+`
kind: Function
metadata:
  name: `+FunctionName+`
  annotations: {render.crossplane.io/runtime: Development, render.crossplane.io/runtime-development-target: "`+address+`"}
spec: {package: function-go-templating}`)
	return r
}

// Render returns what crossplane render prints for a composite resource of a kind.
func (r Renderer) Render(t testenv.T, kind, manifest string) string {
	t.Helper()
	// Each kind's file starts with its definition and its Composition.
	documents := strings.Split(testenv.ReadFile(t, filepath.Join(r.configuration, strings.ToLower(kind)+".yaml")), "\n---\n")
	dir := testenv.TempDir(t)
	file := func(name, content string) string { return testenv.WriteFile(t, filepath.Join(dir, name), content) }
	return run(t, dir, r.cli, "render", "--crossplane-binary", r.core, "--xrd", file("xrd.yaml", documents[0]),
		file("xr.yaml", manifest), file("composition.yaml", documents[1]), r.functions)
}
