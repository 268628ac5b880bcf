package e2e

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// goldenFiles compares one life cycle with its folder in testdata/golden. UPDATE_GOLDEN=1 rewrites the files instead.
type goldenFiles struct {
	pool *testbed.Pool
	// last is the state that was compared last.
	last map[string]any
}

// expectState compares what users see. A part that is as it was in the last state is written as "unchanged".
func (f *goldenFiles) expectState(name string) {
	GinkgoHelper()
	var state map[string]any
	f.expect(name, func() any {
		state = visibleState(f.pool)
		changed := map[string]any{}
		for part, value := range state {
			if changed[part] = value; f.last != nil && reflect.DeepEqual(value, f.last[part]) {
				changed[part] = "unchanged"
			}
		}
		return changed
	})
	f.last = state
}

// expect waits until what is read matches a file.
func (f *goldenFiles) expect(name string, read func() any) {
	GinkgoHelper()
	if updatingGolden() {
		// There is no file to wait for, so it waits until nothing changes.
		Eventually(func(g Gomega) {
			g.Consistently(func() string { return f.text(read()) }).Should(Equal(f.text(read())))
		}).Should(Succeed())
	}
	Eventually(func() error { return f.compare(name, read()) }).WithPolling(250 * time.Millisecond).Should(Succeed())
}

func updatingGolden() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

func (f *goldenFiles) compare(name string, value any) error {
	GinkgoHelper()
	file := filepath.Join("testdata", "golden", strings.TrimPrefix(cluster.Name, lifeCyclePrefix), name+".yaml")
	got := f.text(value)
	if updatingGolden() {
		Expect(os.MkdirAll(filepath.Dir(file), 0o750)).To(Succeed())
		return os.WriteFile(file, []byte(got), 0o600)
	}
	if want := string(must(os.ReadFile(file))); got != want {
		return goldenDiff(udiff.Unified(file, "now", want, got))
	}
	return nil
}

type goldenDiff string

func (d goldenDiff) Error() string {
	return "users would see a change; if that is meant, run with UPDATE_GOLDEN=1\n" + string(d)
}

// GomegaString keeps a failure from printing the diff twice.
func (goldenDiff) GomegaString() string { return "" }

var varying = map[string]*regexp.Regexp{
	"<time>":       regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`),
	"<spot-group>": regexp.MustCompile(`\bols-\d+`),
}

// text is a value as YAML, with a name in place of all that differs between runs. Most are found by their exact value,
// so a wrong UID or a digest of something else is not hidden.
func (f *goldenFiles) text(value any) string {
	GinkgoHelper()
	// The names go in before YAML folds long lines.
	text := string(must(json.Marshal(value)))
	for name, pattern := range varying {
		text = pattern.ReplaceAllString(text, name)
	}
	known := map[string]string{"<spot-url>": bed.Spot.URL, "<pool-uid>": string(must(f.pool.Get(ctx)).UID)}
	if b, err := binding("web").get(); err == nil {
		known["<binding-uid>"] = string(b.UID)
	}
	if f.pool.Infrastructure().GetKind() == "AWSMachinePool" {
		group := must(f.pool.Group(ctx))
		known["<group-arn>"] = *group.Raw.AutoScalingGroupARN
		known["<digest of the instances>"] = storedDigest(slices.Sorted(slices.Values(group.Instances)))
	}
	// A scaler in the management cluster restarts with the kubeconfig, whose port and keys are new in each run.
	var secret corev1.Secret
	key := client.ObjectKey{Namespace: cluster.Name, Name: cluster.Name + "-kubeconfig"}
	Expect(bed.Management.Get(ctx, key, &secret)).To(Succeed())
	kubeconfig := storedDigest(secret.Data["value"])
	known["<digest of the kubeconfig>"] = kubeconfig
	if pools := storedEntriesIn(text); pools != nil {
		known["<digest of the pools and the kubeconfig>"] = storedDigest(pools, "", kubeconfig, nil)
	}
	for name, exact := range known {
		text = strings.ReplaceAll(text, exact, name)
	}
	return string(must(yaml.JSONToYAML([]byte(text))))
}

// storedDigest is a copy of the operator's, so that a change to that one shows.
func storedDigest(values ...any) string {
	sum := sha256.Sum256(must(json.Marshal(values)))
	return hex.EncodeToString(sum[:10])
}

// storedEntry has the fields of a pool's entry in the order in which they are digested. Helm's values lose that order.
type storedEntry struct {
	Binding string `json:"binding"`
	Name    string `json:"name"`
	Group   struct {
		Cloud  string `json:"cloud"`
		Region string `json:"region"`
		Name   string `json:"name"`
		Parent string `json:"parent,omitempty"`
		Label  string `json:"label,omitempty"`
	} `json:"group"`
	Min           int32    `json:"min"`
	Max           int32    `json:"max"`
	StartupTaints []string `json:"startupTaints,omitempty"`
	Shape         string   `json:"shape,omitempty"`
}

// storedEntriesIn finds a release's entries in JSON that has its values anywhere.
func storedEntriesIn(text string) (pools []storedEntry) {
	GinkgoHelper()
	if _, rest, found := strings.Cut(text, `"pools":[`); found {
		Expect(json.NewDecoder(strings.NewReader("[" + rest)).Decode(&pools)).To(Succeed())
	}
	return pools
}
