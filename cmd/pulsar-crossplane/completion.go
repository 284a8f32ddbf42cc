package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCommand) Help() string {
	return `Put one of these lines into the shell's start-up file:

	source <(pulsar-crossplane completion bash)
	source <(pulsar-crossplane completion zsh)
	pulsar-crossplane completion fish | source`
}

// scripts have the shell run the command with the line so far in COMP_LINE.
var scripts = map[string]string{
	"bash": "complete -o filenames -C pulsar-crossplane pulsar-crossplane",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -C pulsar-crossplane pulsar-crossplane",
	"fish": "complete -f -c pulsar-crossplane -a '(COMP_LINE=(commandline -cp) pulsar-crossplane)'",
}

func (c completionCommand) Run() error {
	_, err := fmt.Println(scripts[c.Shell])
	return err
}

// completeIfAsked prints the completions and exits, if a shell has run the command to get them.
func completeIfAsked(parser *kong.Kong) {
	// It fails only for a predictor tag, and no flag has one.
	root, _ := kongplete.Command(parser)
	// Whatever the help calls a file or a folder is completed as one.
	paths := map[string]complete.Predictor{"file": complete.PredictFiles("*"), "dir": complete.PredictDirs("*")}
	for _, node := range parser.Model.Children {
		command := root.Sub[node.Name]
		for _, flag := range node.Flags {
			if predictor := paths[strings.ToLower(flag.PlaceHolder)]; predictor != nil {
				command.GlobalFlags["--"+flag.Name] = predictor
			}
		}
		for _, argument := range node.Positional {
			if predictor := paths[argument.Name]; predictor != nil {
				command.Args = predictor
			}
		}
		root.Sub[node.Name] = command
	}
	if complete.New(parser.Model.Name, root).Complete() {
		parser.Exit(0)
	}
}
