package main

import (
	"fmt"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

type clone struct {
	Source string `arg:"" help:"Full reference, with registry and tag."`
	Target string `arg:"" help:"Repository, with its registry. The copy keeps the tag."`
	Root   string `required:"" type:"existingdir" help:"Folder with the copy's crossplane.yaml."`
}

func (c *clone) Run() error {
	source, err := name.NewTag(c.Source, name.StrictValidation)
	if err != nil {
		return err
	}
	target, err := name.NewRepository(c.Target, name.StrictValidation)
	if err != nil {
		return err
	}
	files, err := (&build{Root: c.Root}).files()
	if err != nil {
		return err
	}
	images, err := pull(source)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", source, err)
	}
	for i, image := range images {
		if images[i], err = appendFiles(image, files); err != nil {
			return err
		}
	}
	return write(target.Tag(source.TagStr()), images)
}

// pull returns a tag's image for each architecture.
func pull(tag name.Tag) ([]v1.Image, error) {
	found, err := remote.Get(tag, login)
	if err != nil {
		return nil, err
	}
	if !found.MediaType.IsIndex() {
		image, err := found.Image()
		return []v1.Image{image}, err
	}
	index, err := found.ImageIndex()
	if err != nil {
		return nil, err
	}
	// An index can also hold attestations, which would not be true of the copy.
	return partial.FindImages(index, func(d v1.Descriptor) bool { return d.Platform != nil && d.Platform.OS == "linux" })
}
