// Package image writes the operator's image as an OCI archive, with no container engine and no base image. The same
// binaries always give the same bytes.
package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/roots"
)

var architectures = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}

// Index returns an image for each of the manager's binaries.
func Index(version string, binaries ...string) (v1.ImageIndex, error) {
	if len(binaries) == 0 {
		return nil, errors.New("name the manager's binary for each architecture")
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	seen := map[string]string{}
	for _, path := range binaries {
		binary, err := os.ReadFile(filepath.Clean(path))
		if err != nil {
			return nil, err
		}
		platform, err := platformOf(binary)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if other, taken := seen[platform.Architecture]; taken {
			return nil, fmt.Errorf("%s and %s are both for %s; name one binary for each architecture", other, path,
				platform.Architecture)
		}
		seen[platform.Architecture] = path
		image, err := assemble(binary, platform, version)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return index, nil
}

func platformOf(binary []byte) (*v1.Platform, error) {
	file, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return nil, fmt.Errorf("not a Linux program; build it with GOOS=linux: %w", err)
	}
	if slices.ContainsFunc(file.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP }) {
		return nil, errors.New("it is linked dynamically, and the image has no loader; build it with CGO_ENABLED=0")
	}
	architecture, known := architectures[file.Machine]
	if !known {
		return nil, fmt.Errorf("it is for %s; build it for amd64 or arm64", file.Machine)
	}
	return &v1.Platform{OS: "linux", Architecture: architecture}, nil
}

// assemble must give what the Dockerfile gives.
func assemble(binary []byte, platform *v1.Platform, version string) (v1.Image, error) {
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User: "65532:65532", Entrypoint: []string{"/manager"},
			Labels: map[string]string{
				"org.opencontainers.image.title":    "scalerbinding",
				"org.opencontainers.image.licenses": "Apache-2.0",
				"org.opencontainers.image.version":  version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	files, err := tarOf(
		file{name: "etc/"}, file{name: "etc/ssl/"}, file{name: "etc/ssl/certs/"},
		file{name: "etc/ssl/certs/ca-certificates.crt", content: roots.PEM()},
		file{name: "manager", content: binary, executable: true},
	)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files)), nil
	},
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
