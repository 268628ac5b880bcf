package capacity

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

const orOverride = "set the amount that a node offers in spec.capacity.resources"

// Doubt is a note on a derived amount. It is dropped once a node or the user has given that amount.
type Doubt struct {
	Resource corev1.ResourceName
	Note     string
}

// estimate is what a node that nobody has seen will offer to pods.
type estimate struct {
	Shape
	doubts  []Doubt
	reduced []reduction
	// origin starts a note on a value of the bootstrap config.
	origin string
	// settings is a digest of what the pool states beyond what identityOf covers.
	settings string
}

// estimateOf works out what is allocatable from a machine's capacity. The labels are all that the nodes will have.
func estimateOf(in *Inputs, derived, labels *Shape) *estimate {
	e := &estimate{doubts: slices.Concat(in.Machine.Doubts, in.Kubelet.Doubts)}
	if in.Kubelet.Origin != "" {
		e.origin = in.Kubelet.Origin + ": "
	}
	e.Overlay(derived)
	e.Overlay(&in.Machine.Platform)
	if image := in.imageConfig(); image != nil && image.MaxPods > 0 &&
		(!in.Kubelet.UsesImageConfig || in.Kubelet.PodsFromNetwork) &&
		e.Sources.Resources[corev1.ResourcePods] != v1alpha1.SourceBootstrap {
		e.SetCount(corev1.ResourcePods, image.MaxPods, v1alpha1.SourceMachineType)
	}
	config := effectiveConfig(in, labels.Labels[corev1.LabelOSStable] == "windows")
	e.limitPods(&config)
	if e.Sources.Resources[corev1.ResourcePods] == v1alpha1.SourceMachineType {
		e.doubt(corev1.ResourcePods, "pods is what the machine's network interfaces have addresses for; if user data, "+
			"or prefix delegation or custom networking that the cluster's objects do not show, changes that, %s", orOverride)
	}
	disk := e.placeStorage(&in.Machine.Disks, in.Kubelet.Storage)
	e.reserve(&config, in.Kubelet.HugePages)
	e.settings = digest.Of(in.Kubelet.Config, in.Kubelet.flags, in.Kubelet.HugePages, disk, labels.Labels[migLabel])
	if in.Machine.Settings != "" {
		e.settings = digest.Of(e.settings, in.Machine.Settings)
	}
	return e
}

func (e *estimate) doubt(name corev1.ResourceName, format string, args ...any) {
	e.doubts = append(e.doubts, Doubt{name, fmt.Sprintf(format, args...)})
}

// explain adds to the final shape the notes on those of its amounts that are still estimates.
func (e *estimate) explain(final *Shape) {
	estimated := func(name corev1.ResourceName) bool {
		source := final.Sources.Resources[name]
		return source != v1alpha1.SourceOverride && source != v1alpha1.SourceAnnotation && source != v1alpha1.SourceObserved
	}
	var wholes []string
	for _, one := range e.reduced {
		if estimated(one.name) {
			wholes = append(wholes, one.String())
		}
	}
	if len(wholes) > 0 {
		final.Note("what the kubelet holds back is taken off the machine's %s", strings.Join(wholes, ", "))
	}
	for _, doubt := range e.doubts {
		if estimated(doubt.Resource) {
			final.Note("%s", doubt.Note)
		}
	}
}

// imageConfig returns the kubelet configuration that the machine's image writes, if the nodes will run with it.
func (in *Inputs) imageConfig() *KubeletConfig {
	if in.Kubelet.ReplacesConfig || !in.Machine.ImageConfigures && !in.Kubelet.UsesImageConfig {
		return nil
	}
	return in.Machine.ImageConfig
}
