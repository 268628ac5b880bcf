package v1alpha1

// Expander is one of cluster-autoscaler's rules for choosing among the pools that fit a pending pod.
//
// +kubebuilder:validation:Enum=least-waste;least-nodes;most-pods;random
type Expander string

// ClusterAutoscalerProfile says how cluster-autoscaler runs. An unset option keeps the autoscaler's own default.
type ClusterAutoscalerProfile struct {
	Container `json:",inline"`

	// allowSecondAutoscaler lets a cluster have one autoscaler in Cloud mode and one in ClusterAPI mode. Both may add a
	// node for the same pending pod, so it is off by default. Turning it off stops neither.
	// +optional
	AllowSecondAutoscaler *bool `json:"allowSecondAutoscaler,omitempty"`

	// azureUserAssignedIdentityID is the client id of the managed identity to use on Azure, where its node has several.
	// It applies when credentials name neither a Secret nor a workload identity.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	AzureUserAssignedIdentityID string `json:"azureUserAssignedIdentityID,omitempty"`

	// expander chooses among the pools of equal priority that fit a pending pod. It defaults to least-waste.
	// +optional
	Expander Expander `json:"expander,omitempty"`

	// scanInterval is the time between the autoscaler's loops.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s') && duration(self) <= duration('5m')",message="scanInterval must be from 1s to 5m"
	ScanInterval Duration `json:"scanInterval,omitempty"`

	// scaleDown, if Disabled, keeps every node of each pool whose binding does not say otherwise. The pools still grow.
	// A change restarts no scaler, and waits for no rollout.
	// +optional
	ScaleDown ScaleDown `json:"scaleDown,omitempty"`

	// scaleDownUnneededTime is how long a node must be unneeded before it is removed.
	// +optional
	ScaleDownUnneededTime Duration `json:"scaleDownUnneededTime,omitempty"`

	// scaleDownDelayAfterAdd is how long after a scale-up no node is removed.
	// +optional
	ScaleDownDelayAfterAdd Duration `json:"scaleDownDelayAfterAdd,omitempty"`

	// scaleDownUtilizationThreshold is the percentage of a node's cpu and memory under which it may be removed.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	ScaleDownUtilizationThreshold *int32 `json:"scaleDownUtilizationThreshold,omitempty"`

	// maxNodeProvisionTime is how long a new instance has to become a node.
	// +optional
	MaxNodeProvisionTime Duration `json:"maxNodeProvisionTime,omitempty"`

	// balanceSimilarNodeGroups keeps pools with the same kind of node at the same size.
	// +optional
	BalanceSimilarNodeGroups *bool `json:"balanceSimilarNodeGroups,omitempty"`

	// skipNodesWithLocalStorage keeps every node that runs a pod with an emptyDir or hostPath volume.
	// +optional
	SkipNodesWithLocalStorage *bool `json:"skipNodesWithLocalStorage,omitempty"`

	// skipNodesWithSystemPods keeps every node that runs a kube-system pod, DaemonSets aside.
	// +optional
	SkipNodesWithSystemPods *bool `json:"skipNodesWithSystemPods,omitempty"`

	// startupTaints are the keys of taints that a node loses once it has started. They are never published as part of
	// a pool's capacity. Keys that end in /agent-not-ready or /uninitialized need not be listed.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	StartupTaints []LabelKey `json:"startupTaints,omitempty"`

	// extraArgs are further flags, each as --name or --name=value. They cannot replace a flag that the operator sets,
	// or one that has a field here.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^--[a-z0-9][a-z0-9-]*(=.*)?$')",message="write each argument as --name or --name=value"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^--(nodes|node-group-auto-discovery|cloud-provider|cloud-config|clusterapi-cloud-config-authoritative|kubeconfig|kubernetes|namespace|address|write-status-configmap|status-config-map-name|leader-elect|leader-elect-resource-[a-z]+|enforce-node-group-min-size|cordon-node-before-terminating)(=|$)')",message="the operator sets this flag itself; remove it"
	// +kubebuilder:validation:items:XValidation:rule="!self.matches('^--(expander|scan-interval|scale-down-unneeded-time|scale-down-delay-after-add|scale-down-utilization-threshold|max-node-provision-time|balance-similar-node-groups|skip-nodes-with-local-storage|skip-nodes-with-system-pods|startup-taint|ignore-taint)(=|$)')",message="this flag has a field of its own under clusterAutoscaler; set that instead"
	ExtraArgs []string `json:"extraArgs,omitempty"`
}
