package capacity

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

func taintsOf(taints []v1alpha1.Taint) []string {
	written := []string{}
	for _, taint := range taints {
		written = append(written, fmt.Sprintf("%s=%s:%s", taint.Key, taint.Value, taint.Effect))
	}
	return written
}

var _ = Describe("The kubelet's flags", func() {
	DescribeTable("give labels", func(value string, labels map[string]string, notes ...string) {
		var kubelet Kubelet
		kubelet.Flag("node-labels", value)
		Expect(kubelet.Labels).To(Equal(labels))
		Expect(kubelet.Notes).To(HaveLen(len(notes)))
		for i, note := range notes {
			Expect(kubelet.Notes[i]).To(ContainSubstring(note))
		}
	},
		Entry("with spaces and a trailing comma", " a=1, b = 2,\n", map[string]string{"a": "1", "b": "2"}),
		Entry("quoted as a whole", `"a=1,b=2"`, map[string]string{"a": "1", "b": "2"}),
		Entry("quoted one by one", `'a=1',b="2"`, map[string]string{"a": "1", "b": "2"}),
		Entry("with empty values", "node.example.com/role=,bare", map[string]string{"node.example.com/role": "", "bare": ""}),
		Entry("around a template that has commas", `a=1,id={{ v1.id | replace(",", "-") }},b=2`,
			map[string]string{"a": "1", "b": "2"}, `"id" is skipped: it is a template`),
		Entry("around a shell's variables", "zone=$(curl a,b),id=${ID},n=$N,a=1", map[string]string{"a": "1"}, `"zone"`,
			`"id"`, `"n"`),
		Entry("around what no node could carry", "a b=1,c=x/y,d=1", map[string]string{"d": "1"}, "not a valid key",
			"value is not valid"),
	)

	DescribeTable("give taints", func(value string, taints []string, notes int) {
		var kubelet Kubelet
		kubelet.Flag("--register-with-taints", value)
		Expect(taintsOf(kubelet.Taints)).To(Equal(taints))
		Expect(kubelet.Notes).To(HaveLen(notes))
	},
		Entry("with and without values", "b=1:NoSchedule, a:NoExecute,c=:PreferNoSchedule,",
			[]string{"a=:NoExecute", "b=1:NoSchedule", "c=:PreferNoSchedule"}, 0),
		Entry("with two effects for one key", `"a:NoSchedule,a:NoExecute"`, []string{"a=:NoExecute", "a=:NoSchedule"}, 0),
		Entry("but not without a real effect", "a=1,b=1:Never", []string{}, 2),
	)

	It("replace the taints of a configuration, whichever is read first", func() {
		var before, after Kubelet
		config := []byte("registerWithTaints: [{key: a, value: file, effect: NoSchedule}, {key: b, effect: NoExecute}]")
		before.Flag("register-with-taints", "a=flag:NoSchedule")
		before.Configure("a file", config)
		after.Configure("a file", config)
		after.Flag("register-with-taints", "a=flag:NoSchedule")
		Expect([][]string{taintsOf(before.Taints), taintsOf(after.Taints)}).To(HaveEach(ConsistOf("a=flag:NoSchedule")))
	})

	It("are read from a command line in any of its forms", func() {
		var kubelet Kubelet
		kubelet.Args([]string{
			"--node-labels=a=1, b=x--y --max-pods 30", "--register-with-taints", "t:NoSchedule", "--node-labels=c=3",
		})
		Expect(kubelet.Labels).To(Equal(map[string]string{"a": "1", "b": "x--y", "c": "3"}))
		Expect(taintsOf(kubelet.Taints)).To(ConsistOf("t=:NoSchedule"))
		Expect(kubelet.Resources.Pods().Value()).To(BeEquivalentTo(30))
	})
})

func FuzzKubeletArgs(f *testing.F) {
	for _, seed := range []string{
		"--node-labels=a=1, b={{ x }}", `--register-with-taints "a=:NoSchedule,"`, "--max-pods=-1", "--node-labels=\x00,=,==",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var kubelet Kubelet
		kubelet.Args([]string{line})
		for key, value := range kubelet.Labels {
			if len(content.IsLabelKey(key))+len(content.IsLabelValue(value)) > 0 {
				t.Errorf("published the invalid label %q=%q", key, value)
			}
		}
		if len(kubelet.Notes) > maxNotes+1 {
			t.Errorf("%d notes do not fit in status", len(kubelet.Notes))
		}
	})
}
