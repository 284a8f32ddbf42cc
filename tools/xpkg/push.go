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
	images := make([]v1.Image, len(p.Files))
	for i, path := range p.Files {
		if images[i], err = tarball.ImageFromPath(path, nil); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return write(tag, images)
}

var login = remote.WithAuthFromKeychain(authn.DefaultKeychain)

// write pushes one image for each architecture under a tag.
func write(tag name.Tag, images []v1.Image) error {
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, stored := range images {
		image, platform, err := annotate(stored)
		if err != nil {
			return err
		}
		// Crossplane finds a lone image whatever its own architecture, but not an index of one.
		if len(images) == 1 {
			return remote.Write(tag, image, login)
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return remote.WriteIndex(tag, index, login)
}

// annotate makes an image's role labels its only layer annotations.
func annotate(stored v1.Image) (v1.Image, *v1.Platform, error) {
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
		// Wrapped, a layer from a registry no longer brings the annotations that it has there.
		annotated[i].Layer = struct{ v1.Layer }{layer}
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
