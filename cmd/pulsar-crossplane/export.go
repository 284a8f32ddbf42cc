package main

import (
	"context"
	"os"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/internal/cli/export"
	"github.com/provider-pulsar/provider-pulsar/internal/cli/manifest"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/subscription"
)

type exportCommand struct {
	Patterns []string `arg:"" name:"pattern" default:"*" help:"TENANT, TENANT/NAMESPACE or TENANT/NAMESPACE/TOPIC, each a name or a glob. The default is everything."`

	Subscriptions  bool            `help:"Export durable subscriptions too."`
	ObserveOnly    bool            `xor:"management" help:"Make the resources read-only."`
	AllowDelete    bool            `xor:"management" help:"Let deleting a resource delete what it stands for."`
	ProviderConfig manifest.Config `placeholder:"KIND/NAME" help:"The config that the resources use. The default is ClusterProviderConfig/default."`
	Namespace      string          `short:"n" help:"The Kubernetes namespace of the resources. The default is to give none."`
	OutputDir      string          `placeholder:"DIR" help:"Write a file for each tenant and each Pulsar namespace, replacing those of an earlier export."`

	Connection connection `embed:"" group:"Connection"`
}

func (exportCommand) Help() string {
	return `A pattern selects what it matches and all that is in it. Only policies that are set at each level are printed.

Examples:

	pulsar-crossplane export --url http://localhost:8080 acme > acme.yaml
	pulsar-crossplane export --url http://localhost:8080 'acme/*' --output-dir pulsar
	pulsar-crossplane export --url http://localhost:8080 'acme/shop/orders-*' --observe-only`
}

func (c exportCommand) leavesOut(kind *converge.Kind) bool {
	return kind == subscription.Kind && !c.Subscriptions
}

func (c exportCommand) Run() error {
	patterns := make([]export.Pattern, len(c.Patterns))
	for i, text := range c.Patterns {
		var err error
		if patterns[i], err = export.ParsePattern(text); err != nil {
			return err
		}
	}
	conn, err := c.Connection.open()
	if err != nil {
		return err
	}
	output := export.NewOutput(c.OutputDir, os.Stdout, os.Stderr)
	defer output.Close()
	exporter := export.Exporter{
		Broker: conn.Direct, Kinds: slices.DeleteFunc(slices.Clone(kinds.All), c.leavesOut),
		Concurrency: c.Connection.Concurrency, Output: output,
		Management: manifest.Management{ObserveOnly: c.ObserveOnly, NoDelete: !c.AllowDelete, Config: c.ProviderConfig},
		Namespace:  c.Namespace,
	}
	return exporter.Run(context.Background(), patterns)
}
