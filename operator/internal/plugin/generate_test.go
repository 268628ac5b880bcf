package plugin

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
)

var _ = Describe("The bindings that are generated for scale sets", func() {
	scaleSet := func(name string, tokenExpires bool) poolInfo {
		return poolInfo{
			Pool: pool.From(&clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Name: name}}),
			pairings: binding.Pairings(
				map[v1alpha1.Scaler]scalers.Scaler{v1alpha1.ScalerClusterAutoscaler: clusterautoscaler.Scaler{}},
				v1alpha1.PoolKindMachinePool, infra.Kind{Cloud: scalers.Azure, ClusterAPI: true, StaleBootstrap: true}),
			group: &infra.Group{Unlimited: true, HasMachines: true}, tokenExpires: tokenExpires,
		}
	}
	generate := func(pools ...poolInfo) (modes []v1alpha1.Mode, warnings string) {
		streams, _, _, said := genericiooptions.NewTestIOStreams()
		for _, one := range (&session{IOStreams: streams}).generate(&clusterv1.Cluster{}, pools, nil) {
			modes = append(modes, one.Spec.Mode)
		}
		return modes, said.String()
	}

	It("have no mode if no join token expires", func() {
		Expect(generate(scaleSet("a", false))).To(HaveExactElements(BeEmpty()))
	})

	It("all have ClusterAPI mode if one does", func() {
		Expect(generate(scaleSet("a", false), scaleSet("b", true))).
			To(HaveExactElements(v1alpha1.ModeClusterAPI, v1alpha1.ModeClusterAPI))
	})

	It("are for an external scaler if asked, in the mode that each pool shows", func() {
		marked, annotated := scaleSet("marked", true), scaleSet("annotated", false)
		marked.SetAnnotations(map[string]string{pool.MarkAnnotation: "theirs"})
		annotated.SetAnnotations(map[string]string{
			clusterv1.AutoscalerMinSizeAnnotation: "0", clusterv1.AutoscalerMaxSizeAnnotation: "5",
		})
		external := func(mode v1alpha1.Mode) OmegaMatcher {
			return HaveField("Spec", And(HaveField("Scaler", v1alpha1.ScalerExternal), HaveField("Mode", mode),
				HaveField("MaxReplicas", BeNil())))
		}
		Expect((&session{external: true}).generate(&clusterv1.Cluster{}, []poolInfo{marked, annotated}, nil)).
			To(HaveExactElements(external(""), external(v1alpha1.ModeClusterAPI)))
	})

	It("follow a binding that has kept its mode from when it was external", func() {
		migrated := scaleSet("a", false)
		migrated.SetAnnotations(map[string]string{v1alpha1.ClaimAnnotation: `{"binding":"a","mode":"ClusterAPI"}`})
		migrated.bindings = []v1alpha1.ScalerBinding{{
			ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: v1alpha1.ScalerBindingSpec{Scaler: "cluster-autoscaler"},
		}}
		modes, _ := generate(migrated, scaleSet("b", false))
		Expect(modes).To(HaveExactElements(v1alpha1.ModeClusterAPI))
	})

	It("leave that pool out if the cluster's autoscaler is in Cloud mode", func() {
		bound := scaleSet("a", false)
		bound.bindings = []v1alpha1.ScalerBinding{{Spec: v1alpha1.ScalerBindingSpec{Scaler: "cluster-autoscaler"}}}
		modes, warnings := generate(bound, scaleSet("b", true))
		Expect(modes).To(BeEmpty())
		Expect(warnings).To(MatchRegexp("skipped MachinePool b: .*kubeadm token.*mode: ClusterAPI"))
	})
})
