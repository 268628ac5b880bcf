package clusterautoscaler

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("The table of versions", func() {
	It("is the one in the docs", func() {
		page := string(suite.Must(os.ReadFile("../../docs/autoscaler-versions.md")))
		var releases []string
		for _, minor := range slices.Sorted(maps.Keys(patches)) {
			releases = append(releases, "`v"+version{minor, patches[minor]}.String()+"`")
		}
		Expect(page).To(ContainSubstring(strings.Join(releases, ", ")))
		for what, in := range features {
			Expect(page).To(ContainSubstring("\n| %s | %s |", what, in))
		}

		var rows strings.Builder
		for _, facts := range flagTable[1:] {
			var remarks []string
			if facts.ignored != nil {
				remarks = append(remarks, fmt.Sprintf("No effect %s.", facts.ignored))
			}
			if facts.alwaysTrue != nil {
				remarks = append(remarks, fmt.Sprintf("Cannot be false %s.", facts.alwaysTrue))
			}
			if facts.successor != "" {
				remarks = append(remarks, fmt.Sprintf("Use `--%s`.", facts.successor))
			}
			fmt.Fprintf(&rows, "| `--%s` | %s | %s |\n", strings.Join(strings.Fields(facts.names), "`, `--"), facts.accepted,
				strings.Join(remarks, " "))
		}
		Expect(strings.Contains(page, "|---|\n"+rows.String()+"\n")).To(BeTrue(), "the flags' rows must be:\n%s", &rows)
	})

	It("has each version accept all that is rendered for it", func() {
		for minor := range patches {
			for _, cloud := range (Scaler{}).Traits().Clouds {
				pool := scalers.Pool{Name: "MachineDeployment/web", Group: scalers.Group{Cloud: cloud}, Priority: new(int32(1))}
				release := releaseOf(pool)
				release.Minor, release.Kubeconfig = minor, &scalers.Kubeconfig{}
				release.Profile.ClusterAutoscaler = v1alpha1.ClusterAutoscalerProfile{
					Expander: "least-nodes", ScanInterval: "1s", ScaleDownUnneededTime: "1s", ScaleDownDelayAfterAdd: "1s",
					MaxNodeProvisionTime: "1s", ScaleDownUtilizationThreshold: new(int32(1)), BalanceSimilarNodeGroups: new(true),
					SkipNodesWithLocalStorage: new(true), SkipNodesWithSystemPods: new(true),
				}
				values := suite.Must(Scaler{}.Render(release)).Values
				Expect(CheckArgs(values.Runtime.Image, values.Args)).To(Succeed())
			}
		}
	})

	DescribeTable("tells the test bed what an image would refuse", func(tag, arg string, refused bool) {
		Expect(CheckArgs(repository+tag, []string{"--v=1", arg}) != nil).To(Equal(refused))
	},
		Entry(nil, ":v1.34.5", "--no-such-flag", true),
		Entry(nil, ":v1.34.5", "--parallel-drain=true", true),
		Entry(nil, ":v1.34.5", "--scale-down-candidates-pool-ratio=1", false),
		Entry(nil, ":v1.30.2", "--expander=priority,least-nodes", true),
		Entry(nil, "@sha256:abc", "--expander=least-nodes", false),
	)
})
