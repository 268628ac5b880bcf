// Package crd embeds the CRDs, so that objects can be judged where those are not installed. It is not public Go API.
package crd

import "embed"

// FS holds one file for each, in the folder bases.
//
//go:embed bases/*.yaml
var FS embed.FS
