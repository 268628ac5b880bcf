package release

import (
	"maps"
	"reflect"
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
	"github.com/scalerbinding/scalerbinding/scalers"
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
func checkTenant(f *Facts, d *Decision, cloud scalers.Cloud) (Action, error) {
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
	if len(held) == 0 {
		return nil, nil
	}
	var fromAdmin bool
	var notGranted string
	if admin := d.layers.Admin; admin != nil {
		granted := privilegesOf(f, admin)
		own := slices.DeleteFunc(slices.Clone(held), func(p privilege) bool { return p.coveredBy(granted) })
		if fromAdmin = len(own) < len(held); fromAdmin {
			if notGranted = whyNotGranted(f, d, cloud); notGranted == "" {
				held = own
			}
		}
	}
	if len(held) == 0 {
		return nil, nil
	}

	gained, grown := held, ""
	switch {
	case d.record != nil && d.recordAt == d.setup.at && slices.Contains(d.found.Locations, d.recordAt):
		running := d.record.spec()
		had := privilegesOf(f, running)
		gained = slices.DeleteFunc(slices.Clone(held), func(p privilege) bool { return p.coveredBy(had) })
		guardsImage := fromAdmin || ptr.Deref(asked.Pod.HostNetwork, false)
		if grown = widened(f, running, asked); guardsImage && otherImage(f, running, asked) &&
			(d.layers.Admin == nil || otherImage(f, d.layers.Admin, asked)) {
			grown = "image"
		}
	case d.requests.hadPod(podDigest(f, &d.setup.Settings)):
		gained = nil
	}
	switch {
	case len(gained) > 0:
		// The remedy may be to change what was read.
		d.neighbours.asked = ReadNeighbours{}
		return nil, notAllowed(f, d, gained, notGranted)
	case grown != "":
		return nil, notAllowed(f, d, held,
			notGranted+". The scaler already runs that way, but cannot have the new "+grown+" as well")
	}
	d.privileged = notAllowed(f, d, held,
		notGranted+". The scaler already runs that way and goes on, but a new one would be refused")
	return nil, nil
}

// whyNotGranted is empty if what the ClusterScalerProfiles set is meant for this pod: in the management cluster, with
// the image, the size and the nodes that they give it.
func whyNotGranted(f *Facts, d *Decision, cloud scalers.Cloud) string {
	admin, asked := d.layers.Admin, d.setup.spec()
	if d.pacing.fromRecord {
		asked = d.pacing.wanted // That is the merge which has this Admin.
	}
	from := ". ClusterScalerProfile " + problem.Some(d.layers.ClusterProfiles, 3) + " grants nothing "
	if admin.Placement != v1alpha1.PlacementManagement && (admin.Placement != "" || cloud != scalers.ClusterAPI) {
		return from + "there without placement: Management"
	}
	field := widened(f, admin, asked)
	if otherImage(f, admin, asked) {
		field = "image"
	}
	if field == "" {
		return ""
	}
	return from + "while the ScalerProfile sets its own " + field
}

func notAllowed(f *Facts, d *Decision, privileges []privilege, detail string) *problem.Problem {
	var fields []string
	for _, p := range privileges {
		fields = append(fields, p.String())
	}
	return problem.New(v1alpha1.ReasonProfileNotAllowed,
		"with ScalerProfile %s the scaler has %s, and in the management cluster that needs an admin's grant%s; change "+
			"that profile, or have an admin set the same, with placement: Management, in a ClusterScalerProfile that "+
			"selects Cluster %s, or add %s to the manager's --trusted-namespaces",
		d.setup.ProfileName, problem.Some(slices.Compact(fields), 6), detail, f.Key.Cluster.Name, f.Key.Cluster.Namespace)
}

// podDigest fingerprints all that checkTenant goes by. It is empty for settings that can hold no privilege.
func podDigest(f *Facts, settings *Settings) string {
	spec := settings.spec()
	container := f.scaler.Container(spec)
	if reflect.ValueOf(spec.Scheduling).IsZero() && reflect.ValueOf(spec.Pod).IsZero() &&
		len(container.Credentials.PodLabels) == 0 {
		return ""
	}
	var image []string
	if settings.Admin != nil || ptr.Deref(spec.Pod.HostNetwork, false) {
		image = []string{container.Image, spec.RegistryMirror}
	}
	return digest.Of(spec.Scheduling, spec.Pod, chosenLabels(f, spec), spec.Replicas, container.Resources, image)
}

func otherImage(f *Facts, a, b *v1alpha1.ScalerProfileSpec) bool {
	return f.scaler.Container(a).Image != f.scaler.Container(b).Image || a.RegistryMirror != b.RegistryMirror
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
			func(old v1alpha1.Toleration) bool {
				return old.Key == "" && old.Effect == "" || !differ(old, toleration)
			})
	}):
		return "scheduling.tolerations"
	case differ(running.Pod.Affinity, asked.Pod.Affinity):
		return "pod.affinity"
	case len(asked.Pod.TopologySpreadConstraints) > 0 &&
		differ(running.Pod.TopologySpreadConstraints, asked.Pod.TopologySpreadConstraints):
		return "pod.topologySpreadConstraints"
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
