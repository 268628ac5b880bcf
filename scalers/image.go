package scalers

import (
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Image is a scaler's default image, as registry/repository:tag.
type Image string

// Resolve applies a profile's image and registry mirror.
func (i Image) Resolve(override, mirror string) string {
	switch {
	case Pinned(override):
		return override
	case override != "":
		_, version := splitImage(string(i))
		return override + version
	case mirror != "":
		_, repository, _ := strings.Cut(string(i), "/")
		return strings.TrimSuffix(mirror, "/") + "/" + repository
	}
	return string(i)
}

// Pinned reports whether an image reference has a tag or a digest.
func Pinned(image string) bool {
	_, version := splitImage(image)
	return version != ""
}

// Runs reports whether a container runs the named program, going by its image and its command.
func Runs(container *corev1.Container, program string) bool {
	repository, _ := splitImage(container.Image)
	return path.Base(repository) == program || len(container.Command) > 0 && path.Base(container.Command[0]) == program
}

func splitImage(image string) (repository, version string) {
	// A colon before the last slash belongs to the registry's port.
	name := strings.LastIndex(image, "/") + 1
	if at := strings.IndexAny(image[name:], ":@"); at >= 0 {
		return image[:name+at], image[name+at:]
	}
	return image, ""
}
