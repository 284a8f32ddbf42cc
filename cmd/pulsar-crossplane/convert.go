package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/convert"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

type convertCommand struct {
	Files []string `arg:"" name:"file" help:"Files or folders of manifests, or - for standard input."`

	ObserveOnly    bool            `xor:"management" help:"Make the resources read-only."`
	NoDelete       bool            `xor:"management" help:"Keep what a resource stands for when it is deleted, whatever its lifecyclePolicy."`
	ProviderConfig manifest.Config `placeholder:"KIND/NAME" help:"Use this config, and convert no PulsarConnection."`
}

func (convertCommand) Help() string {
	return `The result says what the operator stored on the broker, with a warning where its manifest said otherwise.
Exits with 0 if every object of the operator was converted, 1 if some were not, and 2 for an error.

Examples:

	pulsar-crossplane convert --no-delete old/ > new.yaml
	kubectl get pulsartopics -o yaml | pulsar-crossplane convert --provider-config ClusterProviderConfig/default -`
}

func (c convertCommand) Run() error {
	documents, err := manifest.Read(c.Files, os.Stdin)
	if err != nil {
		return err
	}
	result, err := convert.Convert(documents, manifest.Management{ObserveOnly: c.ObserveOnly, NoDelete: c.NoDelete, Config: c.ProviderConfig})
	if err != nil {
		return err
	}
	if err := manifest.Write(os.Stdout, result.Objects...); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	for _, failure := range result.Failures {
		fmt.Fprintln(os.Stderr, "error:", failure)
	}
	switch {
	case len(result.Failures) > 0:
		return exitAttention
	case len(result.Objects) == 0:
		return errors.New("the files hold nothing to convert")
	}
	return nil
}
