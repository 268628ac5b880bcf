package v1alpha1

// HeadroomKey is an annotation on a ScalerBinding while its workload cluster may have placeholders for it. There it is
// a label on the placeholder pods, their Deployment and their PriorityClass.
const HeadroomKey = "scalerbinding.dev/headroom"

// Headroom keeps room free in a pool, with placeholder pods that any real pod displaces.
type Headroom struct {
	// nodes is how many nodes' worth of room to keep free, as far as the pool's maximum allows. 0 keeps none.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Nodes int32 `json:"nodes"`
}

// HeadroomStatus says how much room is kept free.
type HeadroomStatus struct {
	// wanted is how many nodes' worth the binding, or its open window, asks for.
	// +required
	Wanted int32 `json:"wanted"`

	// ready is how many nodes' worth running placeholders hold.
	// +required
	Ready int32 `json:"ready"`

	// reason says why fewer are ready than wanted: Pending, AtMaximum or NoHeadroom.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Reason string `json:"reason,omitempty"`

	// message explains the reason.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message,omitempty"`
}

// HeadroomAtMaximum is the reason for headroom that the pool's maximum leaves no room for.
const HeadroomAtMaximum = "AtMaximum"
