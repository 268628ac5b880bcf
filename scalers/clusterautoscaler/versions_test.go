package clusterautoscaler

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

const azureTemplates = "azuremachinetemplates.infrastructure.cluster.x-k8s.io"

func clusterAPIRelease(image string, pools ...string) scalers.Release {
	release := releaseOf()
	release.Cluster, release.Kubeconfig, release.Profile.ClusterAutoscaler.Image = types.NamespacedName{
		Namespace: "prod", Name: "east",
	}, &scalers.Kubeconfig{}, image
	for _, name := range pools {
		release.Pools = append(release.Pools, scalers.Pool{
			Name: name, Group: scalers.Group{Cloud: scalers.ClusterAPI, Parent: azureTemplates, Label: path.Base(name)},
		})
	}
	return release
}

var _ = Describe("The autoscaler's version", func() {
	DescribeTable("decides whether it is kept out of rollouts, and whether it matches a cluster on 1.34",
		func(image string, upsets, skewed bool) {
			release := clusterAPIRelease(image)
			Expect(upsetsRollouts(&release)).To(Equal(upsets))
			Expect(versionSkew(&release) != nil).To(Equal(skewed))
		},
		Entry(nil, "", true, false),
		Entry(nil, "own.test:5000/ca", true, false),
		Entry(nil, "own.test/ca:latest", true, false),
		Entry(nil, "own.test/ca:v1.30.7", true, true),
		Entry(nil, "own.test/ca:1.35.0-eks-1", false, true),
		Entry(nil, "own.test/ca:v1.36.1@sha256:abc", false, true),
		Entry("a tag of the builder's own", "own.test/ca:1.2.3", true, false),
	)

	DescribeTable("decides whether a node group's own taint needs a tag", func(running, value string, need scalers.Need) {
		capacity := &v1alpha1.Capacity{
			Taints:  []v1alpha1.Taint{{Key: "gpu", Value: v1alpha1.LabelValue(value), Effect: corev1.TaintEffectNoSchedule}},
			Sources: v1alpha1.CapacitySources{Taints: map[string]v1alpha1.Source{"gpu": v1alpha1.SourceInfrastructure}},
		}
		Expect(Scaler{}.BuildEntry(context.Background(), scalers.Candidate{
			Pool: scalers.Pool{Group: scalers.Group{Cloud: scalers.AWS, ManagedName: "web"}},
			Spec: &v1alpha1.ScalerBindingSpec{}, Capacity: capacity, Version: running,
		})).To(HaveField("Tags", ConsistOf(HaveField("Need", need))))
	},
		Entry(nil, "1.30.7", "true", scalers.Derived),
		Entry(nil, "1.31.0", "true", scalers.Redundant),
		Entry(nil, "1.36.1", "", scalers.Derived),
	)

	DescribeTable("decides how it reads a provider that lacks its group's preferred version",
		func(image, capi, provider string, older, warned bool) {
			release := clusterAPIRelease(image, "MachineDeployment/web")
			release.APIs = scalers.APIs{
				Versions: map[string][]string{
					"machinedeployments.cluster.x-k8s.io": {"v1beta2", capi}, azureTemplates: {provider},
				},
				Preferred: map[string]string{"infrastructure.cluster.x-k8s.io": "v1beta2"},
			}
			Expect(slices.Contains(suite.Must(Scaler{}.Render(release)).Values.Env,
				corev1.EnvVar{Name: "CAPI_VERSION", Value: "v1beta1"})).To(Equal(older))
			silent := Scaler{}.Health(release, nil, time.Now())
			Expect(strings.Contains(silent.Problem.Message, azureTemplates+" at v1beta2 and only v1beta1 is served")).
				To(Equal(warned))
		},
		Entry("1.34 reads the older Cluster API", "", "v1beta1", "v1beta1", true, false),
		Entry("as does 1.35.0", "ca:v1.35.0", "v1beta1", "v1beta1", true, false),
		Entry("1.35.1 needs no help", "ca:v1.35.1", "v1beta1", "v1beta1", false, false),
		Entry("even once the older one has gone", "ca:v1.35.1", "", "v1beta1", false, false),
		Entry("1.34 then hangs", "", "", "v1beta1", false, true),
		Entry("unless the provider has the version", "", "", "v1beta2", false, false),
	)
})
