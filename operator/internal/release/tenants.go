package release

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// ReadNeighbours reads, in the management cluster, what tells whether a pod's priority and labels are harmless.
type ReadNeighbours struct {
	action
	PriorityClass string
	// Services is set to list those of the Cluster's namespace.
	Services bool
}

// neighboursRead is the last answer to a ReadNeighbours.
type neighboursRead struct {
	asked      ReadNeighbours
	at         time.Time
	preempting bool
	// selectors are by Service.
	selectors map[string]labels.Set
	err       error
}

// Record takes the class, or nil if it does not exist. Whoever runs a plan may not be allowed these reads.
func (a ReadNeighbours) Record(f *Facts, class *schedulingv1.PriorityClass, services []corev1.Service, err error) {
	if f.DryRun && apierrors.IsForbidden(err) {
		err = nil
	}
	f.neighbours = neighboursRead{asked: a, at: f.Now, err: err, selectors: map[string]labels.Set{}}
	// A pod that names no class gets the default one.
	f.neighbours.preempting = class != nil && class.Value > 0 && !class.GlobalDefault &&
		ptr.Deref(class.PreemptionPolicy, "") != corev1.PreemptNever
	for i := range services {
		f.neighbours.selectors[services[i].Name] = services[i].Spec.Selector
	}
}

func (n *neighboursRead) preempts(class string) bool {
	return n.preempting && class == n.asked.PriorityClass
}

// attractedBy names a Service that selects the pod by a label which the profile chose. One that also asks for a label
// of our own is meant for the scaler.
func (n *neighboursRead) attractedBy(key string, chosen, own labels.Set) string {
	for _, name := range slices.Sorted(maps.Keys(n.selectors)) {
		selector := n.selectors[name]
		if selector.Has(key) && selector.AsSelectorPreValidated().Matches(chosen) &&
			!slices.ContainsFunc(slices.Collect(maps.Keys(own)), selector.Has) {
			return name
		}
	}
	return ""
}

// checkTenant keeps a namespace's profile from harming others in the management cluster, where the operator's rights,
// and not the tenant's, make the pod. A scaler that already runs with a privilege keeps it, and gets no more.
func checkTenant(f *Facts, d *Decision) (Action, error) {
	asked := d.setup.spec()
	if !d.setup.at.InManagement() || f.Trusted {
		return nil, nil
	}
	read := ReadNeighbours{Services: len(chosenLabels(f, asked)) > 0}
	if class := asked.Scheduling.PriorityClassName; !strings.HasPrefix(class, "system-") {
		read.PriorityClass = class
	}
	switch last := &d.neighbours; {
	case read == ReadNeighbours{}:
	case last.asked != read || last.at.Before(d.foundAt):
		return read, nil
	case last.err != nil:
		last.asked = ReadNeighbours{}
		return nil, last.err
	}

	held := privilegesOf(f, asked)
	if admin := d.layers.Admin; admin != nil {
		granted := privilegesOf(f, admin)
		held = slices.DeleteFunc(held, func(p privilege) bool { return p.coveredBy(granted) })
	}
	if len(held) == 0 {
		return nil, nil
	}
	gained := held
	if d.record != nil && d.recordAt == d.setup.at && slices.Contains(d.found.Locations, d.recordAt) {
		running := privilegesOf(f, d.record.spec())
		gained = slices.DeleteFunc(slices.Clone(held), func(p privilege) bool { return p.coveredBy(running) })
	}
	if len(gained) > 0 {
		// The remedy may be to change what was read.
		d.neighbours.asked = ReadNeighbours{}
		return nil, notAllowed(f, d, gained, "")
	}
	if field := widened(f, d.record.spec(), asked); field != "" {
		return nil, notAllowed(f, d, held, ". The scaler already runs that way, but cannot have the new "+field+" as well")
	}
	d.privileged = notAllowed(f, d, held,
		". The scaler already runs that way and goes on, but would not be installed again")
	return nil, nil
}

func notAllowed(f *Facts, d *Decision, privileges []privilege, outcome string) *problem.Problem {
	var fields []string
	for _, p := range privileges {
		fields = append(fields, p.String())
	}
	return problem.New(v1alpha1.ReasonProfileNotAllowed,
		"ScalerProfile %s sets %s, and a namespace's profile may not do that in the management cluster%s; remove it, or "+
			"have an admin set the same in a ClusterScalerProfile that selects Cluster %s, or add %s to the manager's "+
			"--trusted-namespaces",
		d.setup.ProfileName, problem.Some(slices.Compact(fields), 6), outcome, f.Key.Cluster.Name, f.Key.Cluster.Namespace)
}

// widened names a field whose change would let a privileged pod take more room, or take it elsewhere.
func widened(f *Facts, running, asked *v1alpha1.ScalerProfileSpec) string {
	differ := func(a, b any) bool { return digest.Of(a) != digest.Of(b) }
	before, after := f.scaler.Container(running), f.scaler.Container(asked)
	switch {
	case requestsMore(before.Resources, after.Resources):
		return "resources"
	case ptr.Deref(asked.Replicas, 1) > ptr.Deref(running.Replicas, 1):
		return "replicas"
	case !maps.Equal(running.Scheduling.NodeSelector, asked.Scheduling.NodeSelector):
		return "scheduling.nodeSelector"
	case slices.ContainsFunc(asked.Scheduling.Tolerations, func(toleration v1alpha1.Toleration) bool {
		return !slices.ContainsFunc(running.Scheduling.Tolerations,
			func(old v1alpha1.Toleration) bool { return !differ(old, toleration) })
	}):
		return "scheduling.tolerations"
	case differ(running.Pod.Affinity, asked.Pod.Affinity):
		return "pod.affinity"
	case len(asked.Pod.TopologySpreadConstraints) > 0 &&
		differ(running.Pod.TopologySpreadConstraints, asked.Pod.TopologySpreadConstraints):
		return "pod.topologySpreadConstraints"
	case ptr.Deref(asked.Pod.HostNetwork, false) &&
		(before.Image != after.Image || running.RegistryMirror != asked.RegistryMirror):
		return "image"
	}
	return ""
}

// requestsMore takes any amount to be more than our small defaults. A limit is the request where there is no other.
func requestsMore(before, after *v1alpha1.ResourceRequirements) bool {
	requested := func(given *v1alpha1.ResourceRequirements) corev1.ResourceList {
		resources := ptr.Deref(given, v1alpha1.ResourceRequirements{})
		list := resources.Limits.List()
		maps.Copy(list, resources.Requests.List())
		return list
	}
	had := requested(before)
	for name, amount := range requested(after) {
		if amount.Cmp(had[name]) > 0 {
			return true
		}
	}
	return false
}
