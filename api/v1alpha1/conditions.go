package v1alpha1

// The conditions of a ScalerBinding.
const (
	// ConditionBound is true while the binding holds its pool.
	ConditionBound = "Bound"
	// ConditionScalerReady is true while the scaler is looping, has the pool and its bounds, and finds it healthy.
	ConditionScalerReady = "ScalerReady"
	// ConditionReplicasSynced is true while the pool's spec.replicas equals its group's desired size.
	ConditionReplicasSynced = "ReplicasSynced"
	// ConditionCapacityPublished is true while the scaler can see what a new node would look like.
	ConditionCapacityPublished = "CapacityPublished"
	// ConditionReady sums up the four above, with the reason of the first that is false.
	ConditionReady = "Ready"
	// ConditionReconciling is present while the binding is not Ready and may become so by itself.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present while the binding is not Ready and someone must act.
	ConditionStalled = "Stalled"
)

// Reasons of conditions that are true.
const (
	ReasonReady     = "Ready"
	ReasonBound     = "Bound"
	ReasonRunning   = "Running"
	ReasonSynced    = "Synced"
	ReasonPublished = "Published"
	// ReasonNotNeeded means that the scaler needs nothing published, mirrored or installed.
	ReasonNotNeeded = "NotNeeded"
	// ReasonPartlyPublished means that the scaler lacks a derived value, or goes by a tag that someone else set.
	ReasonPartlyPublished = "PartlyPublished"

	// These deserve a look although the binding is Ready.

	ReasonJoinTokenExpires = "JoinTokenExpires"
	ReasonBootstrapNotRead = "BootstrapNotRead"
	ReasonBackingOff       = "BackingOff"
	ReasonAboveMaximum     = "AboveMaximum"
	ReasonBelowMinimum     = "BelowMinimum"
	ReasonOptionIgnored    = "OptionIgnored"
	ReasonNotFrozen        = "NotFrozen"
	ReasonVersionSkew      = "VersionSkew"
	ReasonRolledBack       = "RolledBack"
	ReasonNoStandby        = "NoStandby"

	// ReasonProvisioningFailed means that the provider or the cloud cannot give the pool instances.
	ReasonProvisioningFailed = "ProvisioningFailed"

	ReasonScaleDownNotDisabled = "ScaleDownNotDisabled"
	ReasonNoHeadroom           = "NoHeadroom"
)

// Reasons that pass by themselves, or when something else recovers.
const (
	ReasonPending            = "Pending"
	ReasonMissingCRDs        = "MissingCRDs"
	ReasonPoolNotFound       = "PoolNotFound"
	ReasonClusterNotFound    = "ClusterNotFound"
	ReasonWaitingForProvider = "WaitingForProvider"
	ReasonProfileNotFound    = "ProfileNotFound"
	ReasonClusterUnreachable = "ClusterUnreachable"
	ReasonCloudUnavailable   = "CloudUnavailable"
	ReasonReleaseFailed      = "ReleaseFailed"
	ReasonScalerStarting     = "ScalerStarting"
	ReasonScalerStale        = "ScalerStale"
	ReasonPoolNotSeen        = "PoolNotSeen"
	ReasonPoolUnhealthy      = "PoolUnhealthy"
	ReasonClusterUnhealthy   = "ClusterUnhealthy"
	ReasonScalerStopping     = "ScalerStopping"
	ReasonHandingOver        = "HandingOver"
	ReasonReconcileFailed    = "ReconcileFailed"
)

// Reasons that someone asked for.
const (
	ReasonSuspended = "Suspended"
	ReasonFrozen    = "Frozen"
	ReasonPaused    = "Paused"
)

// Reasons that last until someone acts.
const (
	ReasonPoolAlreadyBound         = "PoolAlreadyBound"
	ReasonUnsupportedPool          = "UnsupportedPool"
	ReasonForeignManager           = "ForeignManager"
	ReasonForeignGroup             = "ForeignGroup"
	ReasonForeignScaler            = "ForeignScaler"
	ReasonScalerConflict           = "ScalerConflict"
	ReasonProfileConflict          = "ProfileConflict"
	ReasonInvalidProfile           = "InvalidProfile"
	ReasonInvalidCredentials       = "InvalidCredentials"
	ReasonInvalidCABundle          = "InvalidCABundle"
	ReasonProfileNotAllowed        = "ProfileNotAllowed"
	ReasonTopologySetsReplicas     = "TopologySetsReplicas"
	ReasonBoundsRequired           = "BoundsRequired"
	ReasonBoundsOutOfRange         = "BoundsOutOfRange"
	ReasonInvalidSchedule          = "InvalidSchedule"
	ReasonCompetingWriter          = "CompetingWriter"
	ReasonIdentityNotAllowed       = "IdentityNotAllowed"
	ReasonUnsafeKubeconfig         = "UnsafeKubeconfig"
	ReasonUnsupportedVersion       = "UnsupportedVersion"
	ReasonUnknownMachineType       = "UnknownMachineType"
	ReasonTagLimitExceeded         = "TagLimitExceeded"
	ReasonUncountedPods            = "UncountedPods"
	ReasonNodeLabelRequired        = "NodeLabelRequired"
	ReasonOceanClusterNotFound     = "OceanClusterNotFound"
	ReasonVirtualNodeGroupNotFound = "VirtualNodeGroupNotFound"
	ReasonTagsRequired             = "TagsRequired"
)

// Reasons of a ClusterScalerProfile that is not Ready, and of a cluster that its rollout passes over.
const (
	ReasonRollingOut    = "RollingOut"
	ReasonRolloutHalted = "RolloutHalted"
	ReasonStageUnproven = "StageUnproven"
	ReasonNotReporting  = "NotReporting"
)
