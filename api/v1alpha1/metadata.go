package v1alpha1

// Finalizer holds a ScalerBinding until its pool has been handed back.
const Finalizer = "scalerbinding.dev/unbind"

// PoolUIDAnnotation is set on a ScalerBinding with its finalizer. It says which pool it holds until status does.
const PoolUIDAnnotation = "scalerbinding.dev/pool-uid"

// BindingUIDAnnotation is set with PoolUIDAnnotation. A binding that has another's UID there is a copy, and holds
// nothing yet.
const BindingUIDAnnotation = "scalerbinding.dev/binding-uid"

// ExternalAnnotation is set on a ScalerBinding while a scaler that someone else runs may be scaling its pool, which is
// until a scaler that the binding was changed to has taken over.
const ExternalAnnotation = "scalerbinding.dev/external"

// DropProfilesAnnotation on a Cluster lists ClusterScalerProfiles whose settings its scalers may lose once those no
// longer select it. Commas separate the names.
const DropProfilesAnnotation = "scalerbinding.dev/drop-profiles"

// Annotations that the operator keeps on a pool.
const (
	// ClaimAnnotation names the binding that holds the pool, and records what to restore when it lets go.
	ClaimAnnotation = "scalerbinding.dev/claim"
	// ObservedAnnotation remembers what the pool's nodes really offer.
	ObservedAnnotation = "scalerbinding.dev/observed"
	// LinkAnnotation remembers the scaler's own group for the pool, so that it is made only once.
	LinkAnnotation = "scalerbinding.dev/link"
	// InstancesAnnotation changes when the group has instances that the provider has yet to list, which makes it look.
	InstancesAnnotation = "scalerbinding.dev/instances"
	// FallbackAnnotation is there while the pool is held at its size, so that the autoscaler turns to another.
	FallbackAnnotation = "scalerbinding.dev/fallback"
	// PreviousAnnotation keeps, on an orphaned pool, the user's own values of the annotations that the operator changed.
	PreviousAnnotation = "scalerbinding.dev/previous"
	// OrphanedAnnotation names the scaler that an orphaned pool has yet to be taken out of.
	OrphanedAnnotation = "scalerbinding.dev/orphaned"
)

// PoolLabel is what an autoscaler in ClusterAPI mode discovers a claimed pool by.
const PoolLabel = "scalerbinding.dev/pool"

// Labels on a scaler's Helm release and on all of its objects. The operator touches no release without them.
const (
	ClusterNamespaceLabel = "scalerbinding.dev/cluster-namespace"
	ClusterNameLabel      = "scalerbinding.dev/cluster-name"
	ScalerLabel           = "scalerbinding.dev/scaler"
)
