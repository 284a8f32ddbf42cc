package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/diff"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/files"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

type diffCommand struct {
	Files []string `arg:"" name:"file" help:"Files or folders of manifests, or - for standard input."`

	Base           []string        `sep:"none" placeholder:"FILE" help:"A file or folder with the manifests as they were before. Shows removed fields and resources. Can be repeated."`
	FailOn         string          `enum:"change,risk" default:"change" help:"What makes the status 1: any change, or only a risk that is not accepted."`
	Output         string          `short:"o" enum:"text,json,markdown" default:"text" help:"text, json, or markdown for a comment on a pull request."`
	ProviderConfig manifest.Config `placeholder:"KIND/NAME" help:"Compare only the resources that use this config."`
	Namespace      string          `short:"n" help:"Compare only the resources in this Kubernetes namespace."`
	ClusterName    string          `help:"The cluster's name in Pulsar, if no config in the files has it. Only replication without a superuser needs it."`

	Connection connection `embed:"" group:"Connection"`
}

func (diffCommand) Help() string {
	return `Exits with 0 for no change, 1 for changes and 2 for an error. Changes that could lose messages are flagged.
With --base, --fail-on risk or --output markdown, it also measures what they would lose now.

Examples:

	pulsar-crossplane diff --url http://localhost:8080 pulsar/
	pulsar-crossplane diff --url http://localhost:8080 --base main/pulsar/ --fail-on risk --output markdown pulsar/
	pulsar-crossplane convert old.yaml | pulsar-crossplane diff --url http://localhost:8080 -
	kustomize build overlays/prod | pulsar-crossplane diff --url http://localhost:8080 --output json -`
}

func (c diffCommand) Run() error {
	report, err := c.compare()
	if err != nil {
		if c.Output == "markdown" {
			err = errors.Join(err, diff.WriteMarkdownError(os.Stdout, err))
		}
		return err
	}
	onRisk := c.FailOn == "risk"
	switch c.Output {
	case "json":
		err = report.WriteJSON(os.Stdout)
	case "markdown":
		err = errors.Join(report.WriteMarkdown(os.Stdout), report.WriteMessages(os.Stderr, onRisk))
	default:
		err = errors.Join(report.WriteText(os.Stdout), report.WriteMessages(os.Stderr, onRisk))
	}
	switch summary := report.Summary; {
	case err != nil:
		return err
	case summary.Errors > 0:
		return exitError
	case onRisk && summary.Unaccepted > 0, !onRisk && summary.Create+summary.Update+summary.Delete > 0:
		return exitAttention
	}
	return nil
}

func (c diffCommand) compare() (diff.Report, error) {
	if slices.Contains(c.Base, "-") && slices.Contains(c.Files, "-") {
		return diff.Report{}, errors.New("standard input can hold either the base or the new manifests; put the others in a file")
	}
	conn, err := c.Connection.open()
	if err != nil {
		return diff.Report{}, err
	}
	base, err := manifest.Read(c.Base, os.Stdin)
	if err != nil {
		return diff.Report{}, fmt.Errorf("--base: %w", err)
	}
	documents, err := manifest.Read(c.Files, os.Stdin)
	if err != nil {
		return diff.Report{}, err
	}
	return diff.Differ{
		Broker: conn.Direct, Concurrency: c.Connection.Concurrency, ClusterName: c.ClusterName,
		Filter: files.Filter{Config: c.ProviderConfig, Namespace: c.Namespace},
		Review: len(c.Base) > 0 || c.FailOn == "risk" || c.Output == "markdown",
	}.Run(context.Background(), base, documents)
}
