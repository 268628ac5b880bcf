package headroom

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	// Namespace is one that every cluster has, so that nothing is left behind.
	Namespace = metav1.NamespaceSystem
	// DefaultPriority is the lowest for which cluster-autoscaler adds a node, unless it is told otherwise.
	DefaultPriority = -10

	cutoffFlag = "--expendable-pods-priority-cutoff"
	// writtenAnnotation has a digest of what the Deployment was given, and the generation that this made. Any edit
	// raises the generation, and what an admission webhook changed along the way does not count as one.
	writtenAnnotation = "scalerbinding.dev/written"
)

// Image is built for each architecture of Linux, and for Windows.
var Image = scalers.Image{Variable: scalers.RelatedImagePrefix + "PAUSE", Reference: "registry.k8s.io/pause:3.10"}

// Placeholders are one binding's pods. Each holds a node's worth of room.
type Placeholders struct {
	Name     string
	Count    int32
	Priority int32

	Image       string
	PullSecrets []v1alpha1.LocalReference
	Windows     bool

	Selector    map[string]string
	Tolerations []corev1.Toleration
	Requests    corev1.ResourceList
}

// Name is that of a binding's Deployment and PriorityClass. It is a label's value too.
func Name(binding string) string {
	return fmt.Sprintf("scalerbinding-headroom-%.24s-%.8s", strings.ReplaceAll(binding, ".", "-"), digest.Of(binding))
}

// Fit returns placeholders that fit the pool's nodes beside what static pods request, or why there can be none.
func (p *Pool) Fit(static corev1.ResourceList) (*Placeholders, *problem.Problem) {
	node := p.newNode()
	fitted := &Placeholders{
		Tolerations: tolerationsOf(node.Spec.Taints), Windows: node.Labels[corev1.LabelOSStable] == string(corev1.Windows),
	}
	var why *problem.Problem
	if fitted.Requests, why = p.requests(node, static); why != nil {
		return nil, why
	}
	if fitted.Selector, why = p.selector(fitted.Tolerations); why != nil {
		return nil, why
	}
	return fitted, nil
}

// Priority returns the lowest for which an autoscaler with these extra arguments adds a node.
func Priority(args []string) (int32, *problem.Problem) {
	cutoff := int64(DefaultPriority)
	for _, arg := range args {
		if value, found := strings.CutPrefix(arg, cutoffFlag+"="); found {
			if parsed, err := strconv.ParseInt(value, 0, 64); err == nil {
				cutoff = parsed
			}
		}
	}
	if cutoff >= 0 {
		return 0, problem.New(v1alpha1.ReasonNoHeadroom,
			"with %s=%d the autoscaler adds no node for a pod that ordinary pods could displace; "+
				"set it below 0 in the profile's clusterAutoscaler.extraArgs", cutoffFlag, cutoff)
	}
	return int32(max(cutoff, math.MinInt32)), nil
}

// Digest changes whenever the objects have to.
func (p *Placeholders) Digest() string { return digest.Of(p.spec()) }

func (p *Placeholders) labels() map[string]string {
	return map[string]string{v1alpha1.HeadroomKey: p.Name, "app.kubernetes.io/name": "scalerbinding-headroom"}
}

// PriorityClass lets the placeholders displace no pod, not even one of a lower priority.
func (p *Placeholders) PriorityClass() *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{
		ObjectMeta: metav1.ObjectMeta{Name: p.Name, Labels: p.labels()},
		Value:      p.Priority, PreemptionPolicy: new(corev1.PreemptNever),
		Description: "For the placeholder pods that keep room free in a pool.",
	}
}

// Current reports whether a Deployment, which may be nil, is as Deployment left it.
func (p *Placeholders) Current(found *appsv1.Deployment) bool {
	return found != nil && found.Labels[v1alpha1.HeadroomKey] == p.Name &&
		found.Annotations[writtenAnnotation] == p.written(found.Generation)
}

func (p *Placeholders) written(generation int64) string {
	return fmt.Sprintf("%s/%d", p.Digest(), generation)
}

// Deployment returns what is to replace the one that was found, or a new one for nil.
func (p *Placeholders) Deployment(found *appsv1.Deployment) *appsv1.Deployment {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: p.Name}}
	if found != nil {
		found.ObjectMeta.DeepCopyInto(&deployment.ObjectMeta)
	}
	for key, value := range p.labels() {
		metav1.SetMetaDataLabel(&deployment.ObjectMeta, key, value)
	}
	metav1.SetMetaDataAnnotation(&deployment.ObjectMeta, writtenAnnotation, p.written(deployment.Generation+1))
	deployment.Spec = p.spec()
	return deployment
}

func (p *Placeholders) spec() appsv1.DeploymentSpec {
	// The API server wants a device's limit to equal its request.
	limits := p.Requests.DeepCopy()
	maps.DeleteFunc(limits, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return !accelerator.MatchString(string(name))
	})
	pod := corev1.PodSpec{
		Containers: []corev1.Container{{
			Name: "placeholder", Image: p.Image,
			Resources: corev1.ResourceRequirements{Requests: p.Requests.DeepCopy(), Limits: limits},
		}},
		NodeSelector: maps.Clone(p.Selector), Tolerations: p.Tolerations, PriorityClassName: p.Name,
		TerminationGracePeriodSeconds: new(int64(0)), AutomountServiceAccountToken: new(false),
		EnableServiceLinks: new(false), SecurityContext: &corev1.PodSecurityContext{RunAsNonRoot: new(true)},
	}
	if p.Windows {
		pod.OS = &corev1.PodOS{Name: corev1.Windows}
		pod.SecurityContext.WindowsOptions = &corev1.WindowsSecurityContextOptions{RunAsUserName: new("ContainerUser")}
	} else {
		pod.SecurityContext.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
		pod.Containers[0].SecurityContext = &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		}
	}
	for _, secret := range p.PullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: secret.Name})
	}
	return appsv1.DeploymentSpec{
		Replicas: new(p.Count), RevisionHistoryLimit: new(int32(0)),
		Selector: &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.HeadroomKey: p.Name}},
		// A rolling update would start nodes for the new pods while the old ones held theirs.
		Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: p.labels(), Annotations: map[string]string{
				// A pod in kube-system would otherwise keep its node.
				"cluster-autoscaler.kubernetes.io/safe-to-evict": "true",
				// A pod keeps the priority that it was created with, so a new one has to replace it.
				"scalerbinding.dev/priority": strconv.Itoa(int(p.Priority)),
			}},
			Spec: pod,
		},
	}
}
