package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = DescribeTable("What format 1 stored is opened with no change of size or mark", Label("upgrade"),
	func(given installation) {
		file := filepath.Join("testdata", "format1", cluster.Name+".yaml")
		pool := given.prepare()
		if given.formerly != nil {
			given.formerly(pool)
		}
		if os.Getenv("RECORD_FIXTURES") != "" {
			Eventually(apply("web", given.binding...).ready).Should(beTrue("Ready"))
			Consistently(binding("web").ready).Should(beTrue("Ready"))
			Expect(os.WriteFile(file, must(yaml.Marshal(record(pool))), 0o600)).To(Succeed())
			return
		}
		written := must(pool.Get(ctx))
		var stored fixture
		// The one address in a fixture is that of Spot's stand-in.
		text := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAll(must(os.ReadFile(file)), []byte(bed.Spot.URL))
		Expect(yaml.UnmarshalStrict(text, &stored)).To(Succeed())
		bed.KillOperator()
		stored.restore(pool)
		scalers := len(scalerDeployments())
		Eventually(cluster.Scalers.Starts).Should(Equal(scalers))
		before, startedWith := must(pool.Get(ctx)), scalerInputs()
		unchanged := func(g Gomega) {
			now := must(pool.Get(ctx))
			g.Expect(now.Spec.Replicas).To(Equal(before.Spec.Replicas))
			for _, key := range []string{mark, minSize, maxSize} {
				g.Expect(now.Annotations[key]).To(Equal(before.Annotations[key]))
			}
			g.Expect(groupTags(pool)).To(Equal(stored.Tags))
		}

		startOperator()
		b := binding("web")
		// A new generation shows that the verdict is today's manager's, and not the stored one.
		b.edit("suspend: false")
		Eventually(func(g Gomega) {
			unchanged(Default)
			g.Expect(b.ready()).To(beTrue(cmp.Or(given.warning, "Ready")))
		}).Should(Succeed())
		Consistently(unchanged).Should(Succeed())
		Expect(scalerInputs()).To(ConsistOf(slices.Concat(startedWith, given.gains)))
		Expect(cluster.Scalers.Starts()).To(Equal(scalers+min(len(given.gains), 1)), "only new arguments restart a scaler")
		upgraded := must(b.get())
		Expect(upgraded.Annotations).To(HaveKeyWithValue(v1alpha1.BindingUIDAnnotation, string(upgraded.UID)),
			"a restored backup must be told from it")
		Expect(bed.Spot.Groups(cluster.Name)).To(HaveLen(len(stored.SpotGroups)))

		By("and is handed back whole")
		b.deleteAndWait()
		Expect(pool.Get(ctx)).To(And(HaveField("Spec.Replicas", Equal(before.Spec.Replicas)),
			HaveField("Annotations", Not(HaveKey(HavePrefix("scalerbinding.dev/"))))))
		Expect(groupTags(pool)).NotTo(HaveKey(MatchRegexp("node-template|scalerbinding")))
		Expect(scalerDeployments()).To(BeEmpty())
		for key, value := range written.Annotations {
			Expect(annotationsOf(pool)()).To(HaveKeyWithValue(key, value), "the user wrote it")
		}
	}, installations(""))

func scalerDeployments() (all []appsv1.Deployment) {
	GinkgoHelper()
	for _, server := range []*testbed.APIServer{cluster.Workload, bed.Management} {
		var list appsv1.DeploymentList
		Expect(server.List(ctx, &list, client.MatchingLabels{v1alpha1.ClusterNameLabel: cluster.Name})).To(Succeed())
		all = append(all, list.Items...)
	}
	return all
}

// scalerInputs lists the image, arguments and variables of the cluster's scalers.
func scalerInputs() (inputs []string) {
	GinkgoHelper()
	for _, deployment := range scalerDeployments() {
		container := deployment.Spec.Template.Spec.Containers[0]
		inputs = append(append(inputs, container.Image), container.Args...)
		for _, variable := range container.Env {
			inputs = append(inputs, variable.Name+"="+variable.Value)
		}
	}
	return inputs
}
