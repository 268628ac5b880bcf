package release

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

const nameLabel = "app.kubernetes.io/name"

// privilege is a setting with which a pod in the management cluster could harm another tenant.
type privilege struct {
	// field and harm go in a message.
	field, harm string
	// value tells apart two settings of one field. It may be a user's text, so it is never shown.
	value string
}

var (
	// guardedTaints keep pods off the control plane, off a managed cluster's system nodes, and off a cordoned node.
	guardedTaints = []string{
		"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master", "node-role.kubernetes.io/controlplane",
		"node-role.kubernetes.io/etcd", "CriticalAddonsOnly", corev1.TaintNodeUnschedulable,
	}
	// empowering are the labels and annotations by which a runtime, a network plugin or an agent on the node gives a pod
	// more than its spec asks for.
	empowering = regexp.MustCompile(`^(aadpodidbinding$|io\.(kubernetes\.cri|katacontainers|containerd)|` +
		`([^/]+\.)?(security\.(alpha|beta)\.kubernetes\.io|cni\.cncf\.io|multus-cni\.io|projectcalico\.org|ovn\.org|` +
		`ovn\.kubernetes\.io|crio\.io|openshift\.io|iam\.amazonaws\.com|vpc\.amazonaws\.com)/)`)
	// redirecting are the variables that tell an SDK where to send credentials or where to find them, or that load code.
	redirecting = regexp.MustCompile(`^(KUBECONFIG$|KUBERNETES_(SERVICE|MASTER)|LD_|(IDENTITY|IMDS|MSI)_|` +
		`AWS_(ENDPOINT_URL|CONTAINER_|EC2_METADATA_SERVICE_ENDPOINT$|ROLE_ARN$|WEB_IDENTITY_TOKEN_FILE$|CONFIG_FILE$|` +
		`SHARED_CREDENTIALS_FILE$)|(ARM|AZURE)_.*(AUTHORITY_HOST|ENDPOINT|FILE|PATH))`)
)

// privilegesOf lists those that a profile gives this release's pod.
func privilegesOf(f *Facts, profile *v1alpha1.ScalerProfileSpec) []privilege {
	var all []privilege
	add := func(field, harm string, value any) {
		all = append(all, privilege{field: field, harm: harm, value: digest.Of(value)})
	}
	pod := &profile.Pod
	if ptr.Deref(pod.HostNetwork, false) {
		add("pod.hostNetwork", "opens a node's network to the pod", nil)
	}
	if class := profile.Scheduling.PriorityClassName; strings.HasPrefix(class, "system-") || f.neighbours.preempts(class) {
		add("scheduling.priorityClassName "+class, "lets the pod preempt others", nil)
	}
	for _, toleration := range profile.Scheduling.Tolerations {
		if key := string(toleration.Key); key == "" {
			add(everyTaint, "tolerates every taint, the control plane's too", nil)
		} else if slices.Contains(guardedTaints, key) {
			add(tolerationsField+key, "lets the pod onto control plane, system or cordoned nodes", nil)
		}
	}
	for _, variable := range pod.Env {
		if redirecting.MatchString(variable.Name) {
			add("pod.env "+variable.Name, "can redirect the pod's credentials", variable.Value)
		}
	}
	const empowers = "can give the pod an identity, a network or rights on its node"
	for _, key := range slices.Sorted(maps.Keys(pod.Annotations)) {
		if empowering.MatchString(key) {
			add("pod.annotations "+key, empowers, pod.Annotations[key])
		}
	}

	own, chosen := labels.Merge(f.Key.Labels(), labels.Set{nameLabel: f.traits.Release}), chosenLabels(f, profile)
	for _, key := range slices.Sorted(maps.Keys(chosen)) {
		field := "pod.labels " + key
		if _, given := f.scaler.Container(profile).Credentials.PodLabels[key]; given {
			field = "credentials.podLabels " + key
		}
		if empowering.MatchString(key) {
			add(field, empowers, chosen[key])
		} else if service := f.neighbours.attractedBy(key, chosen, own); service != "" {
			add(field, "draws the traffic of Service "+service+" to the pod", chosen[key])
		}
	}

	for _, term := range termsOf(&pod.Affinity.PodAffinity) {
		if reachesOut(f, &term) {
			add("pod.affinity.podAffinity", "selects pods in other namespaces", term)
		}
	}
	for i, term := range termsOf(&pod.Affinity.PodAntiAffinity) {
		switch required := i < len(pod.Affinity.PodAntiAffinity.Required); {
		case reachesOut(f, &term):
			add("pod.affinity.podAntiAffinity", "repels pods in other namespaces", term)
		case required && !picksOut(term.LabelSelector, labels.Merge(chosen, own)):
			add("pod.affinity.podAntiAffinity", "repels pods that are not the scaler's", term)
		}
	}
	return all
}

const (
	tolerationsField = "scheduling.tolerations "
	everyTaint       = tolerationsField + "without a key"
)

// coveredBy reports whether it gives no more than some others do.
func (p privilege) coveredBy(others []privilege) bool {
	return slices.ContainsFunc(others, func(other privilege) bool {
		// A label is the same whichever of the two fields has it.
		_, name, _ := strings.Cut(p.field, " ")
		_, otherName, _ := strings.Cut(other.field, " ")
		return name == otherName && p.harm == other.harm && p.value == other.value ||
			other.field == everyTaint && strings.HasPrefix(p.field, tolerationsField)
	})
}

func (p privilege) String() string { return fmt.Sprintf("%s (which %s)", p.field, p.harm) }

func chosenLabels(f *Facts, profile *v1alpha1.ScalerProfileSpec) labels.Set {
	return labels.Merge(profile.Pod.Labels.Strings(), f.scaler.Container(profile).Credentials.PodLabels.Strings())
}

// termsOf has the required ones first.
func termsOf(affinity *v1alpha1.PodAffinity) []v1alpha1.PodAffinityTerm {
	terms := slices.Clone(affinity.Required)
	for _, weighted := range affinity.Preferred {
		terms = append(terms, weighted.PodAffinityTerm)
	}
	return terms
}

func reachesOut(f *Facts, term *v1alpha1.PodAffinityTerm) bool {
	return term.NamespaceSelector != nil ||
		slices.ContainsFunc(term.Namespaces, func(name string) bool { return name != f.Key.Cluster.Namespace })
}

// picksOut reports whether a selector asks for a label that the scaler's pod has.
func picksOut(given *v1alpha1.AffinitySelector, pod labels.Set) bool {
	if given == nil {
		return true // It selects no pod.
	}
	var standard metav1.LabelSelector
	encoded, _ := json.Marshal(given) // Strings always encode, and the two types have one form.
	_ = json.Unmarshal(encoded, &standard)
	selector, err := metav1.LabelSelectorAsSelector(&standard)
	return err == nil && selector.Matches(pod) && !selector.Matches(labels.Set{})
}
