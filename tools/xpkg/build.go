package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	// roleKey is the annotation that tells Crossplane what a layer holds.
	roleKey = "io.crossplane.xpkg"

	rootsPath = "etc/ssl/certs/ca-certificates.crt"
)

// roleLabel names the config label that keeps a layer's role in a package file,
// whose format has no layer annotations. Crossplane's CLI uses the same one.
func roleLabel(layer v1.Hash) string { return roleKey + ":" + layer.String() }

type build struct {
	Root     string `arg:"" type:"existingdir" help:"Folder with crossplane.yaml and the package's other YAML files."`
	Output   string `arg:"" help:"Package file to write."`
	Examples string `type:"existingdir" help:"Folder of example manifests."`
	Binary   string `type:"existingfile" help:"Static Linux program that the image runs."`
	Arch     string `default:"amd64" help:"Architecture of the program."`
}

// A file is the whole content of one layer.
type file struct {
	path    string
	mode    int64
	content []byte
	role    string
}

func (b *build) Run() error {
	files, err := b.files()
	if err != nil {
		return err
	}
	var config v1.Config
	if b.Binary != "" {
		// Numeric, or the kubelet cannot verify runAsNonRoot.
		config.User = "65532:65532"
		config.Entrypoint = []string{"/" + filepath.Base(b.Binary)}
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: b.Arch, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return err
	}
	if image, err = appendFiles(image, files); err != nil {
		return err
	}
	return tarball.WriteToFile(b.Output, nil, image)
}

// appendFiles adds a layer for each file. The layers that the image had lose their roles.
func appendFiles(image v1.Image, files []file) (v1.Image, error) {
	stored, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	config := stored.Config
	config.Labels = map[string]string{}
	for key, value := range stored.Config.Labels {
		if !strings.HasPrefix(key, roleKey+":") {
			config.Labels[key] = value
		}
	}
	layers := make([]v1.Layer, len(files))
	for i, f := range files {
		if layers[i], err = f.layer(); err != nil {
			return nil, err
		}
		digest, err := layers[i].Digest()
		if err != nil {
			return nil, err
		}
		if f.role != "" {
			config.Labels[roleLabel(digest)] = f.role
		}
	}
	if image, err = mutate.Config(image, config); err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layers...)
}

func (b *build) files() ([]file, error) {
	if _, err := os.Stat(filepath.Join(b.Root, "crossplane.yaml")); err != nil {
		return nil, fmt.Errorf("%s is not a package: %w", b.Root, err)
	}
	var files []file
	if b.Binary != "" {
		program, err := os.ReadFile(b.Binary)
		if err != nil {
			return nil, err
		}
		files = append(files,
			file{path: rootsPath, mode: 0o644, content: roots()},
			file{path: filepath.Base(b.Binary), mode: 0o755, content: program})
	}
	objects, err := yamlStream(b.Root)
	if err != nil {
		return nil, err
	}
	files = append(files, file{path: "package.yaml", mode: 0o644, content: objects, role: "base"})
	if b.Examples == "" {
		return files, nil
	}
	examples, err := yamlStream(b.Examples)
	return append(files, file{path: ".up/examples.yaml", mode: 0o644, content: examples, role: "upbound"}), err
}

// roots returns Mozilla's roots at the version in go.mod, never those of the build machine.
func roots() []byte {
	var out []byte
	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is trusted only in part.
		if root.Constraint == nil {
			out = append(out, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return out
}

// yamlStream joins the YAML files in and below dir.
func yamlStream(dir string) ([]byte, error) {
	var stream []byte
	tree := os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".yaml" {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		stream = fmt.Appendf(stream, "---\n%s\n", bytes.TrimPrefix(content, []byte("---\n")))
		return err
	})
	return stream, err
}

// layer holds no timestamp, so the same input gives the same digest.
func (f file) layer() (v1.Layer, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Name: f.path, Mode: f.mode, Size: int64(len(f.content))}); err != nil {
		return nil, err
	}
	if _, err := w.Write(f.content); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithCompressedCaching)
}
