package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DefaultProfileName is the ScalerProfile that a binding without a profileRef uses, if it exists.
const DefaultProfileName = "default"

// Placement is the cluster that a scaler runs in.
//
// +kubebuilder:validation:Enum=Workload;Management
type Placement string

const (
	// PlacementWorkload runs the scaler in the cluster that it scales.
	PlacementWorkload Placement = "Workload"
	// PlacementManagement runs the scaler beside the Cluster object, so that every pool may be empty.
	PlacementManagement Placement = "Management"
)

// ScalerProfileSpec says how scalers run, as opposed to what they scale.
type ScalerProfileSpec struct {
	// freeze holds every pool that uses the profile at its size, as a binding's freeze does. No other layer can undo
	// it. A binding whose scaler cannot be frozen goes on scaling, and says so.
	// +optional
	Freeze bool `json:"freeze,omitempty"`

	// placement is the cluster that the scaler runs in. Unset, it follows the mode: Workload for Cloud, and Management,
	// the only choice, for ClusterAPI.
	// +optional
	Placement Placement `json:"placement,omitempty"`

	// namespace in the workload cluster holds the scaler, or with placement Management its lease and status. It is
	// created if it is missing, and defaults to kube-system.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace,omitempty"`

	// registryMirror replaces the registry host of each scaler's default image, such as mirror.example.com/k8s.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*)*/?$`
	RegistryMirror string `json:"registryMirror,omitempty"`

	// imagePullSecrets name Secrets in the namespace where the scaler runs. They are not copied there.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	ImagePullSecrets []LocalReference `json:"imagePullSecrets,omitempty"`

	// scheduling places the scaler's pod.
	// +optional
	Scheduling Scheduling `json:"scheduling,omitzero"`

	// pod has further fields of the scaler's pod.
	// +optional
	Pod PodSettings `json:"pod,omitzero"`

	// replicas is 1 unless set. With 2, one pod leads and the other stands by. They prefer different nodes, and get a
	// PodDisruptionBudget.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2
	Replicas *int32 `json:"replicas,omitempty"`

	// metrics, even if it is empty, gives the scaler a Service for its metrics.
	// +optional
	Metrics *Metrics `json:"metrics,omitempty"`

	// clusterAutoscaler says how cluster-autoscaler runs.
	// +optional
	ClusterAutoscaler ClusterAutoscalerProfile `json:"clusterAutoscaler,omitzero"`

	// escalator says how escalator runs.
	// +optional
	Escalator EscalatorProfile `json:"escalator,omitzero"`

	// spot says how Spot Ocean's agent runs.
	// +optional
	Spot SpotProfile `json:"spot,omitzero"`
}

// Scheduling places a scaler's pod. In a workload cluster the pod always prefers and tolerates control plane nodes.
type Scheduling struct {
	// nodeSelector limits the pod to nodes with these labels.
	// +optional
	NodeSelector Labels `json:"nodeSelector,omitempty"`

	// tolerations are added to the pod's own.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Tolerations []Toleration `json:"tolerations,omitempty"`

	// priorityClassName of the pod. In a workload cluster it defaults to system-cluster-critical.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// Toleration lets a scaler's pod run on a tainted node.
//
// +kubebuilder:validation:XValidation:rule="has(self.operator) && self.operator == 'Exists' ? !has(self.value) || size(self.value) == 0 : has(self.key)",message="operator Exists takes no value, and operator Equal needs a key"
// +kubebuilder:validation:XValidation:rule="!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')",message="tolerationSeconds needs effect NoExecute"
type Toleration struct {
	// key of the taint. Unset, with operator Exists, it matches every taint.
	// +optional
	Key LabelKey `json:"key,omitempty"`

	// operator is Equal unless set.
	// +optional
	// +kubebuilder:validation:Enum=Equal;Exists
	Operator corev1.TolerationOperator `json:"operator,omitempty"`

	// value of the taint.
	// +optional
	Value LabelValue `json:"value,omitempty"`

	// effect of the taint. Unset, it matches every effect.
	// +optional
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect,omitempty"`

	// tolerationSeconds is how long the pod stays on a node that gains a NoExecute taint.
	// +optional
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}

// Container holds the settings that every scaler has.
type Container struct {
	// image replaces the scaler's default image. Without a tag or digest it gets the default image's tag.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][-A-Za-z0-9._:/@]*$`
	Image string `json:"image,omitempty"`

	// resources replace the container's default requests and limits.
	// +optional
	Resources *ResourceRequirements `json:"resources,omitempty"`

	// credentials say how the scaler signs in to its cloud. Unset, it uses its node's own.
	// +optional
	Credentials Credentials `json:"credentials,omitzero"`
}

// ResourceRequirements are a container's requests and limits.
type ResourceRequirements struct {
	// requests of the container.
	// +optional
	Requests Resources `json:"requests,omitempty"`

	// limits of the container.
	// +optional
	Limits Resources `json:"limits,omitempty"`
}

// AnnotationValue is the value of a Kubernetes annotation.
//
// +kubebuilder:validation:MaxLength=2048
type AnnotationValue string

// Credentials say how a scaler signs in to its cloud.
type Credentials struct {
	// secretRef names a Secret in the profile's namespace. Only the keys that the scaler needs are copied to where it
	// runs: for AWS, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if present, AWS_SESSION_TOKEN; for Azure,
	// ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET; in ClusterAPI mode, none.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`

	// serviceAccountAnnotations go on the scaler's ServiceAccount, such as eks.amazonaws.com/role-arn.
	// +optional
	// +kubebuilder:validation:MaxProperties=16
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))",message="each key must be an annotation key, such as eks.amazonaws.com/role-arn"
	// +kubebuilder:validation:XValidation:rule="self.all(k, !k.startsWith('helm.sh/') && !k.startsWith('meta.helm.sh/'))",message="Helm's own annotations cannot be set; remove them"
	ServiceAccountAnnotations map[string]AnnotationValue `json:"serviceAccountAnnotations,omitempty"`

	// podLabels go on the scaler's pod, for identity systems that select pods by label.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.all(k, !k.startsWith('scalerbinding.dev/') && k != 'app.kubernetes.io/name')",message="the operator sets app.kubernetes.io/name and the scalerbinding.dev labels itself; remove them"
	PodLabels Labels `json:"podLabels,omitempty"`
}

// ScalerProfile says how scalers run: where, from which image and with which credentials. It is a kind of its own so
// that RBAC can let a team bind pools without letting it choose those.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=cluster-api
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Placement",type=string,JSONPath=`.spec.placement`
// +kubebuilder:printcolumn:name="Scaler namespace",type=string,JSONPath=`.spec.namespace`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ScalerProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says how scalers run.
	// +optional
	Spec ScalerProfileSpec `json:"spec,omitzero"`
}

// ScalerProfileList is a list of ScalerProfiles.
//
// +kubebuilder:object:root=true
type ScalerProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ScalerProfile `json:"items"`
}
