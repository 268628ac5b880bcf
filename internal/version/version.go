// Package version says which build this is.
package version

import "runtime/debug"

// Version is set by the linker in a release build.
var Version string

// String returns Version, or else what the Go toolchain recorded of the module.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && Version == "" {
		return info.Main.Version
	}
	return Version
}
