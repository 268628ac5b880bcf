package source

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"
)

// RelatedImagePrefix starts the name of each of the manager's variables that holds a scaler's image.
const RelatedImagePrefix = "RELATED_IMAGE_"

// ScalerImages returns those variables.
func (o *Operator) ScalerImages() []*corev1.EnvVar {
	var images []*corev1.EnvVar
	for i, variable := range o.Manager().Env {
		if strings.HasPrefix(variable.Name, RelatedImagePrefix) {
			images = append(images, &o.Manager().Env[i])
		}
	}
	return images
}

// SetImage replaces the manager's image.
func (o *Operator) SetImage(image string) error {
	o.Manager().Image = image
	return CheckImage(image)
}

// CheckImage refuses what is not an image, and one that would mean whatever is latest.
func CheckImage(image string) error {
	_, _, err := parseImage(image)
	return err
}

// PinImages replaces the tag of the manager's image, and of each scaler's, with the digest that its registry gives.
func (o *Operator) PinImages(ctx context.Context) error {
	images := []*string{&o.Manager().Image}
	for _, variable := range o.ScalerImages() {
		images = append(images, &variable.Value)
	}
	for _, image := range images {
		pinned, err := Pin(ctx, *image)
		if err != nil {
			return err
		}
		*image = pinned
	}
	return nil
}

// Pin returns an image by its digest: its index's, if it has several architectures. The tag is dropped, since some
// mirroring tools refuse a reference with both.
func Pin(ctx context.Context, image string) (string, error) {
	reference, tag, err := parseImage(image)
	if err != nil || tag == "" {
		return image, err
	}
	found, err := remote.Get(reference, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if err != nil {
		return "", fmt.Errorf("cannot pin %s; push it first, and log in if its registry is private: %w", image, err)
	}
	return strings.TrimSuffix(image, ":"+tag) + "@" + found.Digest.String(), nil
}

// parseImage returns no tag for an image that has a digest.
func parseImage(image string) (reference name.Reference, tag string, err error) {
	reference, err = name.ParseReference(image)
	if tagged, ok := reference.(name.Tag); ok {
		tag = tagged.TagStr()
	}
	if err != nil || tag != "" && !strings.HasSuffix(image, ":"+tag) {
		return nil, "", fmt.Errorf(
			"%q is not an image with a tag or a digest; write it like registry.example.com/scalerbinding:0.1.0", image)
	}
	return reference, tag, nil
}
