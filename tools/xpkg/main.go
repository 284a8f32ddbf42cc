// Command xpkg builds and pushes Crossplane packages without a Docker engine or a base image.
//
// It does not use the builder in crossplane-runtime's pkg/xpkg. That Go package also verifies signatures and logs in
// to cloud registries, so importing it would add sigstore and the AWS, Azure and Google SDKs to this module's
// dependencies. It would replace only part of build.go, since the image with the program is still ours to make.
package main

import "github.com/alecthomas/kong"

func main() {
	var cli struct {
		Render render `cmd:"" help:"Expand a folder of package templates into plain YAML."`
		Build  build  `cmd:"" help:"Build a package file for one architecture."`
		Push   push   `cmd:"" help:"Push package files under one tag, with the credentials of the Docker config file."`
		Copy   clone  `cmd:"" help:"Copy a published package to another repository, with other YAML files."`
	}
	ctx := kong.Parse(&cli, kong.Description("Build and push Crossplane packages."))
	ctx.FatalIfErrorf(ctx.Run())
}
