package compat_test

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/compat"
)

const apis = "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"

func TestReleasedGoAPIIsKept(t *testing.T) {
	t.Parallel()
	current, load := declarations(t), loader(t)
	released := compat.Baseline(t, "apis.txtar", current)
	if found := incompatible(load(released), load(current)); found != "" {
		t.Errorf("programs that import %s would break:\n%s", apis, found)
	}
}

func TestBreakingChangesToTheGoAPIAreFound(t *testing.T) {
	t.Parallel()
	released, load := declarations(t), loader(t)
	for _, c := range []struct{ from, to, want string }{
		{"const LabelPublishedBy", "const LabelPublisher", "- LabelPublishedBy: removed\n"},
		{"Given() bool", "Given() int", "- Links.Given: changed from func() bool to func() int\n"},
		{"const LabelPublishedBy", "const More = 1\nconst LabelPublishedBy", ""},
	} {
		if found := incompatible(load(released), load(strings.Replace(released, c.from, c.to, 1))); found != c.want {
			t.Errorf("changing %q to %q breaks %q, want %q", c.from, c.to, found, c.want)
		}
	}
}

func incompatible(released, current *types.Package) string {
	var found strings.Builder
	_ = apidiff.Changes(released, current).TextIncompatible(&found, false) // A Builder never fails.
	return found.String()
}

// declarations is the package's source without comments and function bodies, as one archive. Unlike the
// export data that the apidiff command stores, it can be reviewed, and any later version of Go reads it.
func declarations(t *testing.T) string {
	t.Helper()
	paths, err := filepath.Glob(testenv.Path(t, "apis", "v1alpha1", "*.go"))
	testenv.Check(t, err)
	var archive txtar.Archive
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path, nil, 0)
		testenv.Check(t, err)
		file.Decls = slices.DeleteFunc(file.Decls, func(declaration ast.Decl) bool {
			function, ok := declaration.(*ast.FuncDecl)
			if ok {
				function.Body = nil
			}
			return ok && !function.Name.IsExported()
		})
		var source bytes.Buffer
		testenv.Check(t, format.Node(&source, positions, file))
		archive.Files = append(archive.Files, txtar.File{Name: filepath.Base(path), Data: bytes.ReplaceAll(source.Bytes(), []byte("\n\n"), []byte("\n"))})
	}
	return string(txtar.Format(&archive))
}

// loader returns a function that type-checks an archive against the dependencies in go.mod.
func loader(t *testing.T) func(archive string) *types.Package {
	t.Helper()
	compiled := map[string]string{}
	for line := range strings.Lines(testenv.Output(t, exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", apis))) {
		pkg, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[pkg] = file
	}
	positions := token.NewFileSet()
	config := types.Config{
		IgnoreFuncBodies: true,
		Importer:         importer.ForCompiler(positions, "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(compiled[pkg]) }),
	}
	return func(archive string) *types.Package {
		t.Helper()
		var files []*ast.File
		for _, source := range txtar.Parse([]byte(archive)).Files {
			file, err := parser.ParseFile(positions, source.Name, source.Data, 0)
			testenv.Check(t, err)
			files = append(files, file)
		}
		pkg, err := config.Check(apis, positions, files, nil)
		testenv.Check(t, err)
		return pkg
	}
}
