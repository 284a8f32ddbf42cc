package main

import (
	"context"
	"os"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/diff"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
)

type diffCommand struct {
	Files []string `arg:"" name:"file" help:"Files or folders of manifests, or - for standard input."`

	Output         string          `short:"o" enum:"text,json" default:"text" help:"text or json."`
	ProviderConfig manifest.Config `placeholder:"KIND/NAME" help:"Compare only the resources that use this config."`
	Namespace      string          `short:"n" help:"Compare only the resources in this Kubernetes namespace."`
	ClusterName    string          `help:"The cluster's name in Pulsar, if no config in the files has it. Only replication without a superuser needs it."`

	Connection connection `embed:"" group:"Connection"`
}

func (diffCommand) Help() string {
	return `Exits with 0 for no change, 1 for changes and 2 for an error. Changes that could lose messages are flagged.

Examples:

	pulsar-crossplane diff --url http://localhost:8080 pulsar/
	pulsar-crossplane convert old.yaml | pulsar-crossplane diff --url http://localhost:8080 -
	pulsar-crossplane diff --url http://localhost:8080 --output json orders.yaml`
}

func (c diffCommand) Run() error {
	conn, err := c.Connection.open()
	if err != nil {
		return err
	}
	documents, err := manifest.Read(c.Files, os.Stdin)
	if err != nil {
		return err
	}
	differ := diff.Differ{Broker: conn.Direct, Concurrency: c.Connection.Concurrency, ClusterName: c.ClusterName, Config: c.ProviderConfig, Namespace: c.Namespace}
	report, err := differ.Run(context.Background(), documents)
	if err != nil {
		return err
	}
	if c.Output == "json" {
		err = report.WriteJSON(os.Stdout)
	} else {
		err = report.WriteText(os.Stdout, os.Stderr)
	}
	switch summary := report.Summary; {
	case err != nil:
		return err
	case summary.Errors > 0:
		return exitError
	case summary.Create+summary.Update > 0:
		return exitAttention
	}
	return nil
}
