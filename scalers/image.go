package scalers

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Image is a scaler's default image.
type Image struct {
	// Variable names the environment variable that replaces it, which is how OLM pins and mirrors images.
	Variable string
	// Reference is registry/repository:tag.
	Reference string
}

// RelatedImagePrefix starts the name of every Image's variable.
const RelatedImagePrefix = "RELATED_IMAGE_"

// Images are the references that replace default images, by variable.
type Images map[string]string

// RelatedImages picks them from an environment in the form that os.Environ gives.
func RelatedImages(environment []string) Images {
	images := Images{}
	for _, entry := range environment {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, RelatedImagePrefix) {
			images[name] = strings.TrimSpace(value)
		}
	}
	return images
}

// Resolve applies a profile's image and registry mirror.
func (i Images) Resolve(image Image, override, mirror string) string {
	reference := cmp.Or(i[image.Variable], image.Reference)
	switch {
	case Pinned(override):
		return override
	case override != "":
		// It gets the tag rather than a pinned digest, which another build would not have.
		_, tag := splitImage(image.Reference)
		return override + tag
	case mirror != "":
		_, repository, _ := strings.Cut(reference, "/")
		return strings.TrimSuffix(mirror, "/") + "/" + repository
	}
	return reference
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
