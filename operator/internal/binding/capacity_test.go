package binding_test

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

var (
	gpuMachines = editGroup(func(g *group) { g.machine = machineOf("g5.xlarge", 1) })
	unknownType = editGroup(func(g *group) {
		g.machine = capacity.Machine{Types: []string{"z9.future"}, Unknown: "the cloud does not know z9.future"}
	})
)

func amount(text string) (quantity v1alpha1.Quantity) {
	Expect(json.Unmarshal([]byte(strconv.Quote(text)), &quantity)).To(Succeed())
	return quantity
}

func offering(name corev1.ResourceName, text string) step {
	return spec(func(s *bindingSpec) {
		s.Capacity = cmp.Or(s.Capacity, &v1alpha1.CapacityOverrides{Resources: v1alpha1.Resources{}})
		s.Capacity.Resources[name] = amount(text)
	})
}

func labelled(key string, value v1alpha1.LabelValue) step {
	return overrides(v1alpha1.CapacityOverrides{Labels: v1alpha1.Labels{key: value}})
}

var _ = DescribeTable("Capacity", play,
	Entry("is tagged before the scaler hears of a new shape",
		bound, offering("example.com/dongle", "1"), settle, did("+tags", "Join"), anotherShape),
	Entry("is what a node really offers once one has been seen, until the machine type changes",
		gpuMachines, bound, node("first"), settle, sameEntry,
		hasTag(template+"resources/memory", "15000Mi"), hasAnnotation(offers+"memory", "15000Mi"),
		func(w *world) { w.nodes = nil }, restart, settle, changedNothing,
		editGroup(func(g *group) { g.machine = machineOf("m5.xlarge", 0) }), settle, anotherShape,
		hasTag(template+"resources/memory", "16Gi"), lacksTag(template+"resources/nvidia.com/gpu"),
		lacksAnnotation(offers+"gpu-count")),
	Entry("is never guessed for an unknown machine type, and the pool keeps its entry",
		bound, unknownType, refused("UnknownMachineType", "z9.future", "spec.capacity.resources"), did("Keep"), sameEntry,
		offering("cpu", "8"), offering("memory", "32Gi"), settle, did("+tags", "Join"), ready("Ready")),
	Entry("goes by an annotation that the pool's owner wrote, and leaves it at unbind",
		annotated(offers+"cpu", "64"), bound, hasAnnotation(offers+"cpu", "64"), hasTag(template+"resources/cpu", "64"),
		deleted, after(time.Minute), bindingIsGone, hasAnnotation(offers+"cpu", "64"), lacksAnnotation(offers+"memory")),
)

var _ = DescribeTable("A group's tags", play,
	Entry("are left alone if they are someone else's, also at unbind",
		tagged(template+"resources/cpu", "3"), bound,
		condition("CapacityPublished", "True", "PartlyPublished", "resources/cpu"),
		deleted, settle, hasTag(template+"resources/cpu", "3"), lacksTag(template+"resources/memory"), lacksTag("ledger")),
	Entry("are left out where the cloud cannot tell their key from another",
		editGroup(func(g *group) { g.Tags.IgnoresCase = true }), tagged(template+"resources/CPU", "3"), bound,
		condition("CapacityPublished", "True", "PartlyPublished", "ignores case"), lacksTag(template+"resources/cpu")),
	Entry("are repaired if they are ours",
		bound, tagged(template+"resources/cpu", "3"), settle, wrote("+tags web"), hasTag(template+"resources/cpu", "4")),
	Entry("are written as far as they fit, and the rest is named",
		editGroup(func(g *group) { g.Tags.MaxKeyLength = 70 }), labelled("example.com/"+strings.Repeat("x", 30), "y"),
		settle, stalled("TagLimitExceeded", "example.com/xxx"), hasTag(template+"resources/cpu", "4"), did("Join")),
	Entry("are only advised where the provider would delete them",
		eksPool, labelled("team", "a"), settle, stalled("TagsRequired", "spec.additionalTags"), didNot("+tags")),
	Entry("are required there for an empty pool's OS",
		eksPool, editGroup(func(g *group) { g.machine.SetLabel("kubernetes.io/os", "windows", v1alpha1.SourceImage) }),
		settle, stalled("TagsRequired", "label/kubernetes.io/os"), did("Join")),
	Entry("are to be changed there, not removed, if they differ",
		eksPool, tagged(template+"resources/cpu", "3"), bound,
		condition("CapacityPublished", "True", "PartlyPublished", "change them to")),
	Entry("are not written twice for one reading",
		bound, tagged(template+"resources/cpu", "3"), groupIsRead, once, wrote("+tags web"), once, changedNothing),
	Entry("wait for a read from after the last write before they change again",
		bound, offering("cpu", "8"), groupIsRead, once, offering("cpu", "9"), once, didNot("+tags", "Join"), asksForRead),
)
