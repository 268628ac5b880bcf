package binding_test

import (
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

func profilesFreeze(by ...string) step { return func(w *world) { w.frozenBy = by } }
func hasLayers(names ...string) step   { return func(w *world) { w.profiles = names } }

func statusHasLayers(match OmegaMatcher) step {
	return func(w *world) { Expect(w.binding.Status.Profiles).To(match) }
}

func asksRelease(match OmegaMatcher) step {
	return func(w *world) {
		key := membership.Key{Scaler: w.binding.Spec.Scaler}
		key.Cluster.Namespace, key.Cluster.Name = w.binding.Namespace, w.binding.Status.Cluster
		Expect(w.store.Status(key, w.binding.Name).Request).To(match)
	}
}

var (
	fleetIsFrozen = profilesFreeze("ClusterScalerProfile prod")
	goesOnScaling = all(ready("NotFrozen", "ClusterScalerProfile prod", "goes on scaling"), didNot("Leave"),
		after(time.Minute), didNot("status"), profilesFreeze(), settle, ready("Ready"))
)

var _ = DescribeTable("A profile's freeze", play,
	Entry("takes the pool out with no change of size, until it is unset",
		bound, fleetIsFrozen, settle, did("Leave"), changedNothing, notReady("Frozen", "ClusterScalerProfile prod"),
		profilesFreeze(), settle, did("Join"), ready("Ready")),
	Entry("does so in ClusterAPI mode, and uncordons",
		machineDeployment, bound, scalingDown, fleetIsFrozen, settle, did("Leave", "uncordon"), notReady("Frozen")),
	Entry("does so while the pool cannot be written to",
		bound, stripped, failing("pool", errDenied), fleetIsFrozen, settle, did("Leave"), didNot("Keep")),
	Entry("asks for a stop at once, and afterwards tells the release what it was installed with",
		func(w *world) { w.installedWith = &v1alpha1.InstalledWith{ManagementPod: "digest"} },
		bound, fleetIsFrozen, settle, asksRelease(HaveField("AtOnce", true)),
		func(w *world) { w.installedWith = nil }, profilesFreeze(), settle,
		asksRelease(HaveField("Profile.InstalledWith.ManagementPod", "digest"))),
	Entry("writes no status until the release has answered",
		bound, hasLayers("freeze"), fleetIsFrozen, once, did("Leave"), didNot("status"), settle, notReady("Frozen")),
	Entry("keeps a new pool from the scaler", fleetIsFrozen, settle, didNot("Join"), notReady("Frozen")),
	Entry("is named beside the binding's own, which outlasts it",
		bound, frozen, fleetIsFrozen, settle, notReady("Frozen", "this binding, ClusterScalerProfile prod"),
		profilesFreeze(), settle, didNot("Join"), notReady("Frozen", "spec.freeze")),
	Entry("leaves Spot scaling, and says so", underSpot, bound, fleetIsFrozen, settle, goesOnScaling),
	Entry("leaves a cloud's own autoscaler scaling", autoscaling, fleetIsFrozen, settle, changedNothing, goesOnScaling),
	Entry("leaves an external scaler scaling", underExternal, noBounds, bound, fleetIsFrozen, settle, goesOnScaling),
	Entry("leaves a suspended binding scaling",
		bound, suspended, fleetIsFrozen, settle, didNot("Leave"), notReady("Suspended", "goes on scaling")),
)

var _ = DescribeTable("A binding's layers", play,
	Entry("are in its status", hasLayers("a", "b"), bound, statusHasLayers(Equal([]string{"a", "b"})),
		hasLayers(), settle, statusHasLayers(BeEmpty())),
	Entry("but not where no settings apply", hasLayers("a"), autoscaling, statusHasLayers(BeEmpty())),
	Entry("and no more than status takes", func(w *world) {
		for i := range 65 {
			w.profiles = append(w.profiles, strconv.Itoa(i))
		}
	}, bound, statusHasLayers(And(HaveLen(64), ContainElement("64")))),
)
