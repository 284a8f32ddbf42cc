// Package version holds the version that the build stamps in.
package version

// Version is set from git by the linker.
var Version = "dev"
