// Command pulsar-crossplane brings a running Pulsar cluster under the provider: export, diff, audit and convert.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/provider-pulsar/provider-pulsar/internal/version"
)

type commands struct {
	Export  exportCommand  `cmd:"" help:"Print manifests for what a Pulsar cluster holds."`
	Diff    diffCommand    `cmd:"" help:"Show what applying manifests would create or change."`
	Audit   auditCommand   `cmd:"" help:"Report what no manifest declares, who lags, and what is unused."`
	Convert convertCommand `cmd:"" help:"Turn the StreamNative operator's manifests into the provider's."`

	Completion completionCommand `cmd:"" help:"Print a script that makes a shell complete commands, flags and files."`

	Version kong.VersionFlag `help:"Print the version."`
}

// An exit is a status that needs no further message. The statuses are those of kubectl diff.
type exit int

const (
	exitAttention exit = 1
	exitError     exit = 2
)

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	parser := kong.Must(&commands{},
		kong.Name("pulsar-crossplane"),
		kong.Description("Bring a running Pulsar cluster under provider-pulsar. No command writes to Pulsar or to Kubernetes."),
		kong.Vars{"version": version.Version})
	completeIfAsked(parser)
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err == nil {
		err = command.Run()
	}
	status, reported := errors.AsType[exit](err)
	if err != nil && !reported {
		status = exitError
		fmt.Fprintln(os.Stderr, "error:", err)
	}
	os.Exit(int(status))
}
