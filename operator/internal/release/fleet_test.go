package release

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	rollouts "github.com/scalerbinding/scalerbinding/operator/internal/rollout"
)

// This file runs several worlds under the real rollout.Decide, and checks a rollout's promises after every step.

const (
	tickPeriod = 10 * time.Second
	soak       = time.Minute
	deadline   = 3 * time.Minute

	oldImage, newImage = "old:v1.34.1", "new:v1.34.2"
	// No pod of the first starts. One of the second starts, and never loops.
	badImage, muteImage = "bad:v1.34.3", "mute:v1.34.4"
)

type fleet struct {
	profile *v1alpha1.ClusterScalerProfile
	// clusters has the canary first.
	clusters []*fleetCluster
	now      time.Time
	// writes counts the points at which the operator can crash. At crashAt it does, and with moves status is lost too.
	writes, crashAt int
	moves           bool
	// image is the one that is being rolled out, and broken the promises that were not kept.
	image  string
	broken []string
}

type fleetCluster struct {
	*world
	binding v1alpha1.ScalerBinding
	// asked submits the binding's requests.
	asked func()
	// images are all that its Deployment has had, in order, and worksSince is when the last one's pod started.
	images     []string
	worksSince time.Time
	applies    int
	frozen     bool
}

type crashed struct{}

// newFleet returns a canary and two other clusters, settled on oldImage.
func newFleet(prepare ...func(*fleet)) *fleet {
	GinkgoHelper()
	fl := &fleet{now: start, profile: &v1alpha1.ClusterScalerProfile{}}
	fl.profile.Name, fl.profile.Spec.Profile.ClusterAutoscaler.Image = "prod", oldImage
	fl.profile.Spec.Rollout = &v1alpha1.Rollout{ProgressDeadline: "3m", Stages: []v1alpha1.RolloutStage{{
		Name: "canary", Soak: "1m", ClusterSelector: v1alpha1.LabelSelector{MatchLabels: v1alpha1.Labels{"name": "c0"}},
	}}}
	for range 3 {
		fl.add()
	}
	for _, change := range prepare {
		change(fl)
	}
	fl.until(v1alpha1.ReasonReady)
	fl.writes = 0
	return fl
}

func (fl *fleet) add() *fleetCluster {
	c := &fleetCluster{world: newWorld()}
	name := fmt.Sprint("c", len(fl.clusters))
	c.cluster.ObjectMeta = metav1.ObjectMeta{Namespace: "prod", Name: name, Labels: map[string]string{"name": name}}
	c.operator, c.clusterProfiles = "v1", []*v1alpha1.ClusterScalerProfile{fl.profile}
	c.asked = func() {
		asked := anyProfile
		asked.InstalledWith = c.binding.Status.InstalledWith
		c.joinWith(asked, web, gpu)
	}
	fl.clusters = append(fl.clusters, c)
	return c
}

// layer gives each cluster more profiles than the one with the rollout.
func (fl *fleet) layer(more ...*v1alpha1.ClusterScalerProfile) {
	for _, c := range fl.clusters {
		c.clusterProfiles = append(rollouts.Layers{fl.profile}, more...)
	}
}

func (fl *fleet) setImage(image string) {
	fl.profile.Generation += 2
	fl.profile.Spec.Profile.ClusterAutoscaler.Image, fl.image = image, image
}

// freeze takes every pool out of its scaler, or puts it back.
func (fl *fleet) freeze(frozen bool) {
	fl.profile.Generation++
	fl.profile.Spec.Profile.Freeze = frozen
	for _, c := range fl.clusters {
		c.frozen = frozen
	}
}

func (fl *fleet) ready() metav1.Condition {
	if found := meta.FindStatusCondition(fl.profile.Status.Conditions, v1alpha1.ConditionReady); found != nil {
		return *found
	}
	return metav1.Condition{}
}

// until goes on until the profile has had a reason for some steps, and returns the promises that were broken.
func (fl *fleet) until(reason string) []string {
	GinkgoHelper()
	for steps, steady := 0, 0; steady < 4 && fl.broken == nil; steps++ {
		Expect(steps).To(BeNumerically("<", 100), "not %s, but %+v", reason, fl.profile.Status)
		if fl.step(); fl.ready().Reason == reason {
			steady++
		} else {
			steady = 0
		}
	}
	return fl.broken
}

func (fl *fleet) reach(reason string) {
	GinkgoHelper()
	Expect(fl.until(reason)).To(BeEmpty())
}

func (fl *fleet) run(period time.Duration) {
	GinkgoHelper()
	for range period / tickPeriod {
		fl.step()
	}
	Expect(fl.broken).To(BeEmpty())
}

func (fl *fleet) step() {
	fl.now = fl.now.Add(tickPeriod)
	fl.operate()
	for _, c := range fl.clusters {
		c.runPods()
	}
	fl.check()
}

// write is a point at which the operator can crash, once something has been done.
func (fl *fleet) write(done func()) {
	if fl.writes++; fl.writes == fl.crashAt {
		done()
		panic(crashed{})
	}
}

func (fl *fleet) restart() {
	for _, c := range fl.clusters {
		c.restart()
		clear(c.failing)
		if fl.moves {
			c.binding.Status, fl.profile.Status, fl.profile.Generation = v1alpha1.ScalerBindingStatus{},
				v1alpha1.ClusterScalerProfileStatus{}, 1
		}
	}
}

func (fl *fleet) operate() {
	defer func() {
		if cause := recover(); cause == (crashed{}) {
			fl.restart()
		} else if cause != nil {
			panic(cause)
		}
	}()
	seen := &rollouts.Fleet{Profiles: fl.clusters[0].clusterProfiles, Now: fl.now}
	// The canary is the last to hear of anything.
	for _, c := range slices.Backward(fl.clusters) {
		seen.Clusters = append(seen.Clusters, rollouts.Cluster{
			Cluster: c.cluster, Layers: c.clusterProfiles, Bindings: []*v1alpha1.ScalerBinding{&c.binding}, Served: true,
		})
	}
	for _, c := range slices.Backward(fl.clusters) {
		fl.reconcile(c)
		for _, update := range rollouts.Decide(seen).Updates {
			if update.RolledOut != "" {
				fl.write(func() {})
				metav1.SetMetaDataAnnotation(&update.Profile.ObjectMeta, v1alpha1.RolledOutAnnotation, update.RolledOut)
			}
			if update.Status != nil {
				fl.write(func() {})
				update.Profile.Status = *update.Status
			}
		}
	}
}

func (fl *fleet) reconcile(c *fleetCluster) {
	c.now = fl.now.Add(-joiningPeriod)
	if c.frozen {
		c.leave(web)
		c.leave(gpu)
	} else {
		c.asked()
	}
	c.now = fl.now
	c.before["Apply"] = func() {
		c.applies++
		apply, _ := c.last.Next.(Apply)
		facts := NewFacts(c.observed(), Memory{found: &Installed{}}, c.now)
		fl.write(func() {})
		// Helm stores a revision, writes the objects, and then marks the revision as deployed.
		fl.write(func() { c.performWrite(facts, apply, errors.New("crashed")) })
		fl.write(func() {
			c.performWrite(facts, apply, nil)
			c.revisions[apply.At].digest = ""
		})
		fl.write(func() { c.performWrite(facts, apply, nil) })
	}
	c.reconcile()

	status := c.binding.Status
	status.Conditions = nil
	if result := c.result("web"); result != nil {
		if status.Scaler = result.Scaler; result.Problem != nil {
			status.Conditions = []metav1.Condition{
				{Type: v1alpha1.ConditionScalerReady, Status: metav1.ConditionFalse, Reason: result.Problem.Reason},
			}
		}
	}
	if c.frozen {
		status.Conditions = []metav1.Condition{
			{Type: v1alpha1.ConditionScalerReady, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonFrozen},
		}
	}
	if deployed := c.published(); deployed != nil {
		status.InstalledWith = *cmp.Or(deployed.InstalledWith, &status.InstalledWith)
		if status.Rollout = rollouts.Reported(status.Rollout, deployed.Rollout, fl.now); status.Rollout !=
			c.binding.Status.Rollout {
			fl.write(func() {})
		}
	}
	c.binding.Status = status
	if said := status.Rollout; said != nil && len(c.revisions) == 1 {
		stored := c.deployed().Record.Staging
		if said.State == v1alpha1.RolloutFailed && said.Since.Time.Equal(fl.now) && stored.Failed == nil {
			fl.broken = append(fl.broken, c.cluster.Name+" reports a failure that its release does not have")
		}
	}
}

func (c *fleetCluster) runPods() {
	if len(c.deployments) == 0 {
		c.endPods()
	}
	for deployment := range maps.Values(c.deployments) {
		image := deployment.Spec.Template.Spec.Containers[0].Image
		if deployment.Status.ObservedGeneration == deployment.Generation {
			continue
		}
		if len(c.images) == 0 || c.image() != image {
			c.images, c.worksSince = append(c.images, image), c.now
		}
		if c.status.written = (time.Time{}); image == muteImage {
			c.status.written = c.now
		}
		if image == badImage {
			c.stall(cannotPull)
		} else {
			c.rollOut()
		}
	}
}

func (c *fleetCluster) image() string { return c.images[len(c.images)-1] }

func (fl *fleet) check() {
	canary, unproven := fl.clusters[0], 0
	for i, c := range fl.clusters[:3] {
		if fl.image == "" || c.frozen || len(c.deployments) == 0 && c.result("web").Scaler == nil {
			continue
		}
		if !slices.ContainsFunc(c.pods, func(pod *runningPod) bool { return pod.works && pod.DeletionTimestamp == nil }) {
			fl.broken = append(fl.broken, c.cluster.Name+" has no scaler")
		}
		if i == 0 || c.image() != fl.image || c.images[0] == fl.image {
			continue
		}
		if canary.image() != fl.image || fl.image == badImage || fl.image == muteImage ||
			c.worksSince.Sub(canary.worksSince) < soak {
			fl.broken = append(fl.broken, c.cluster.Name+" was upgraded out of turn")
		}
		if fl.now.Sub(c.worksSince) <= tickPeriod {
			unproven++
		}
	}
	if unproven > 1 {
		fl.broken = append(fl.broken, "two clusters were upgraded at once")
	}
}

// history has each cluster's images, by the first letters of their names.
func (fl *fleet) history() string {
	var all []string
	for _, c := range fl.clusters {
		var images string
		for _, image := range c.images {
			images += image[:1]
		}
		all = append(all, images)
	}
	return strings.Join(all, " ")
}

// crashAtEachWrite halts a rollout and mends it, once for each write, and returns the first promises that are broken.
func crashAtEachWrite(moves bool) []string {
	GinkgoHelper()
	for at := 1; ; at++ {
		fl := newFleet()
		fl.crashAt, fl.moves = at, moves
		fl.setImage(badImage)
		fl.until(v1alpha1.ReasonRolloutHalted)
		fl.setImage(newImage)
		if fl.until(v1alpha1.ReasonReady) != nil {
			return fl.broken
		}
		if fl.history() != "obon on on" {
			return []string{fmt.Sprintf("a crash at write %d gave the images %s", at, fl.history())}
		}
		if fl.writes < at {
			Expect(at).To(BeNumerically(">", 40))
			return nil
		}
	}
}

var _ = Describe("guard 20: a crash at any write of a rollout", Label("guard"), func() {
	DescribeTable("leaves no cluster without a scaler, and none upgraded out of turn", func(moves bool) {
		Expect(crashAtEachWrite(moves)).To(BeEmpty())
	}, Entry("with a restart", false), Entry("with a move, which loses all status", true))

	It("is caught in a mutant that forgets its trial", func() {
		original := phases[choosing]
		DeferCleanup(func() { phases[choosing] = original })
		phases[choosing] = append([]step{func(_ *Facts, d *Decision) Action {
			d.stagingRead = true
			return nil
		}}, original...)
		failure := InterceptGomegaFailure(func() { Expect(crashAtEachWrite(false)).To(BeEmpty()) })
		Expect(failure).To(MatchError(Or(ContainSubstring("out of turn"), ContainSubstring("not RolloutHalted"))))
	})
})
