package v1alpha1

// SpotOptions link a pool to a virtual node group of Spot Ocean. Ocean starts its own instances there, and does not
// resize the pool's own group.
//
// +kubebuilder:validation:XValidation:rule="has(self.virtualNodeGroupID) != self.?__import__.orValue(false)",message="set either virtualNodeGroupID or import: true"
type SpotOptions struct {
	// virtualNodeGroupID names a group that exists, such as ols-1a2b3c4d.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][-A-Za-z0-9_]*$`
	VirtualNodeGroupID string `json:"virtualNodeGroupID,omitempty"`

	// import creates the group, once, from the settings of the pool's Auto Scaling group or EKS node group.
	// +optional
	Import bool `json:"import,omitempty"`
}

// SpotProfile says how Spot Ocean's agent runs. Its credentials.secretRef is required, and names a Secret with the keys
// token and account.
type SpotProfile struct {
	Container `json:",inline"`

	// clusterIdentifier is the Ocean cluster's controllerClusterId. It defaults to the Cluster's name. No two clusters
	// may use the same one.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	ClusterIdentifier string `json:"clusterIdentifier,omitempty"`
}

// LinkedGroup is a group of the scaler's own, whose nodes are not in the pool's group: for Spot, a virtual node group.
type LinkedGroup struct {
	// id is the scaler's id for it.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	ID string `json:"id,omitempty"`

	// nodes is how many it has.
	// +optional
	Nodes *int32 `json:"nodes,omitempty"`

	// heartbeat is the state of the agent's heartbeat as the scaler's service sees it, such as ACTIVE.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Heartbeat string `json:"heartbeat,omitempty"`
}
