package main

import (
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

type push struct {
	Tag   string   `arg:"" help:"Full reference, with registry and tag."`
	Files []string `arg:"" type:"existingfile" help:"Package files, one for each architecture."`
}

func (p *push) Run() error {
	tag, err := name.NewTag(p.Tag, name.StrictValidation)
	if err != nil {
		return err
	}
	login := remote.WithAuthFromKeychain(authn.DefaultKeychain)
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, path := range p.Files {
		image, platform, err := load(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Crossplane finds a lone image whatever its own architecture, but not an index of one.
		if len(p.Files) == 1 {
			return remote.Write(tag, image, login)
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return remote.WriteIndex(tag, index, login)
}

// load reads a package file, and turns its role labels into layer annotations.
func load(path string) (v1.Image, *v1.Platform, error) {
	stored, err := tarball.ImageFromPath(path, nil)
	if err != nil {
		return nil, nil, err
	}
	config, err := stored.ConfigFile()
	if err != nil {
		return nil, nil, err
	}
	layers, err := stored.Layers()
	if err != nil {
		return nil, nil, err
	}
	annotated := make([]mutate.Addendum, len(layers))
	for i, layer := range layers {
		digest, err := layer.Digest()
		if err != nil {
			return nil, nil, err
		}
		annotated[i].Layer = layer
		if role, ok := config.Config.Labels[roleLabel(digest)]; ok {
			annotated[i].Annotations = map[string]string{roleKey: role}
		}
	}
	image, err := mutate.Append(empty.Image, annotated...)
	if err != nil {
		return nil, nil, err
	}
	image, err = mutate.ConfigFile(image, config)
	return image, config.Platform(), err
}
