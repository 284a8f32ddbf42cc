// Command xpkg builds and pushes Crossplane packages without a Docker engine or a base image.
package main

import "github.com/alecthomas/kong"

func main() {
	var cli struct {
		Render render `cmd:"" help:"Expand a folder of package templates into plain YAML."`
		Build  build  `cmd:"" help:"Build a package file for one architecture."`
		Push   push   `cmd:"" help:"Push package files under one tag, with the credentials of the Docker config file."`
	}
	ctx := kong.Parse(&cli, kong.Description("Build and push Crossplane packages."))
	ctx.FatalIfErrorf(ctx.Run())
}
