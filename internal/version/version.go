// Package version holds the version of this build.
package version

import "runtime/debug"

// Version is set from git by the linker when a package is built. Otherwise it is the module's version as the go
// command recorded it, which go install and go build both do.
var Version string

func init() {
	if Version != "" {
		return
	}
	Version = "dev"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		Version = build.Main.Version
	}
}
