package scalers

import (
	"maps"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// KubeconfigDir is where a scaler in the management cluster finds the workload cluster's kubeconfig Secret.
const KubeconfigDir = "/etc/workload"

// SecondAutoscalerAdvice is a remedy for pools in two modes.
const SecondAutoscalerAdvice = "set clusterAutoscaler.allowSecondAutoscaler in this binding's profile to run an " +
	"autoscaler for each mode, although both may then add a node for the same pending pod"

// Release is one cluster's installation of a scaler.
type Release struct {
	Cluster types.NamespacedName
	// Pools are sorted by binding.
	Pools   []Pool
	Profile v1alpha1.ScalerProfileSpec
	Images  Images
	// Minor is the workload cluster's Kubernetes version, such as 34.
	Minor uint
	// Namespace is the one in the workload cluster that holds the scaler's lease.
	Namespace string
	// RoleNamespace is that namespace again, if the scaler runs in another of the same cluster.
	RoleNamespace string
	// Labels go on every object.
	Labels map[string]string
	// PodAnnotations restart the scaler when they change.
	PodAnnotations map[string]string
	// CredentialsSecret names the copy of the profile's keys, if there is one.
	CredentialsSecret string
	// Keys are those keys. Only LinkedGroups gets them.
	Keys map[string][]byte
	// CABundle has the certificates that the profile names.
	CABundle string
	// Kubeconfig is set when the scaler runs in the management cluster.
	Kubeconfig *Kubeconfig
	// APIs are set for pools in ClusterAPI mode.
	APIs APIs
}

// Versioned is a Scaler whose entries depend on the version that runs.
type Versioned interface {
	// Version goes by the profile, the images and the minor. It is empty if those do not tell.
	Version(release *Release) string
}

// APIs are what the management cluster serves.
type APIs struct {
	// Versions has those of each resource, by its name with its group.
	Versions map[string][]string
	// Preferred has the preferred version of each group.
	Preferred map[string]string
}

// Kubeconfig is the Secret through which a scaler reaches its workload cluster.
type Kubeconfig struct {
	Secret string `json:"secret"`
	Key    string `json:"key"`
}

// Path is where the scaler's container finds the kubeconfig.
func (k *Kubeconfig) Path() string { return path.Join(KubeconfigDir, k.Key) }

// Rendering is what a scaler installs.
type Rendering struct {
	Values Values
	// ConfigMaps belong in the workload cluster wherever the scaler runs, so they are kept outside Helm.
	ConfigMaps map[string]map[string]string
}

// Values are a scaler chart's values.
type Values struct {
	Runtime Runtime         `json:"runtime"`
	Args    []string        `json:"args,omitempty"`
	Env     []corev1.EnvVar `json:"env,omitempty"`
	Metrics Metrics         `json:"metrics,omitzero"`
	// Config is the content of the scaler's configuration file.
	Config string `json:"config,omitempty"`
	// ManagementRules are the scaler's rights in its namespace of the management cluster.
	ManagementRules []rbacv1.PolicyRule `json:"managementRules,omitempty"`
	// RoleNamespace has the scaler's Role, if that is not beside it.
	RoleNamespace string `json:"roleNamespace,omitempty"`
}

// Runtime holds the values that say how a scaler's pod runs.
type Runtime struct {
	Labels                    map[string]string                   `json:"labels,omitempty"`
	Image                     string                              `json:"image"`
	ImagePullSecrets          []v1alpha1.LocalReference           `json:"imagePullSecrets,omitempty"`
	Resources                 corev1.ResourceRequirements         `json:"resources"`
	NodeSelector              map[string]string                   `json:"nodeSelector"`
	Tolerations               []v1alpha1.Toleration               `json:"tolerations,omitempty"`
	PriorityClassName         string                              `json:"priorityClassName,omitempty"`
	ServiceAccountAnnotations map[string]v1alpha1.AnnotationValue `json:"serviceAccountAnnotations,omitempty"`
	PodLabels                 v1alpha1.Labels                     `json:"podLabels,omitempty"`
	PodAnnotations            map[string]string                   `json:"podAnnotations"`
	CredentialsSecret         string                              `json:"credentialsSecret,omitempty"`
	KubeconfigSecret          string                              `json:"kubeconfigSecret,omitempty"`

	// Render sets these, where a profile does.
	Replicas                  int32                               `json:"replicas,omitempty"`
	Affinity                  v1alpha1.Affinity                   `json:"affinity,omitzero"`
	TopologySpreadConstraints []v1alpha1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	HostNetwork               bool                                `json:"hostNetwork,omitempty"`
	DNSPolicy                 corev1.DNSPolicy                    `json:"dnsPolicy,omitempty"`
	CABundle                  string                              `json:"caBundle,omitempty"`

	// StopOnePod ends one old pod first, to make room for its successor.
	StopOnePod bool `json:"stopOnePod,omitempty"`
	// StopOldPods ends the old pod without waiting for the new one.
	StopOldPods bool `json:"stopOldPods,omitempty"`
	// OmitIDs leaves the pod's user and group ids for the cluster to fill in.
	OmitIDs bool `json:"omitIDs,omitempty"`
}

// Runtime lays the profile over a scaler's default image and requests.
func (r *Release) Runtime(container v1alpha1.Container, image Image, requests corev1.ResourceList) Runtime {
	scheduling := r.Profile.Scheduling
	runtime := Runtime{
		Labels:                    r.Labels,
		Image:                     r.Images.Resolve(image, container.Image, r.Profile.RegistryMirror),
		ImagePullSecrets:          r.Profile.ImagePullSecrets,
		Resources:                 corev1.ResourceRequirements{Requests: requests},
		NodeSelector:              map[string]string{corev1.LabelOSStable: "linux"},
		Tolerations:               scheduling.Tolerations,
		PriorityClassName:         scheduling.PriorityClassName,
		ServiceAccountAnnotations: container.Credentials.ServiceAccountAnnotations,
		PodLabels:                 container.Credentials.PodLabels,
		PodAnnotations:            map[string]string{"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"},
		CredentialsSecret:         r.CredentialsSecret,
	}
	maps.Copy(runtime.NodeSelector, scheduling.NodeSelector.Strings())
	maps.Copy(runtime.PodAnnotations, r.PodAnnotations)
	if given := container.Resources; given != nil {
		runtime.Resources = corev1.ResourceRequirements{Requests: given.Requests.List(), Limits: given.Limits.List()}
	}
	if r.Kubeconfig != nil {
		runtime.KubeconfigSecret = r.Kubeconfig.Secret
		return runtime
	}
	runtime.Tolerations = append([]v1alpha1.Toleration{
		{
			Key: "node-role.kubernetes.io/control-plane", Operator: corev1.TolerationOpExists,
			Effect: corev1.TaintEffectNoSchedule,
		},
		{Key: "CriticalAddonsOnly", Operator: corev1.TolerationOpExists},
	}, runtime.Tolerations...)
	if runtime.PriorityClassName == "" {
		runtime.PriorityClassName = "system-cluster-critical"
	}
	return runtime
}

// PodField is a variable that holds a field of the scaler's own pod.
func PodField(name, path string) corev1.EnvVar {
	return corev1.EnvVar{
		Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}},
	}
}

// Literal keeps the kubelet from expanding $(NAME) in an argument or variable, which could put a key in a log.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
