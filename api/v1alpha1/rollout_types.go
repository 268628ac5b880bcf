package v1alpha1

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// RetryAnnotation makes clusters that failed try again whenever its value changes. It goes on the
	// ClusterScalerProfile that has the rollout, or on one Cluster.
	RetryAnnotation = "scalerbinding.dev/retry"
	// RolledOutAnnotation is a copy of a ClusterScalerProfile's status.rolledOut, for a move or a restore.
	RolledOutAnnotation = "scalerbinding.dev/rolled-out"

	// LastStage names the stage of the clusters that no stage selects.
	LastStage = "(rest)"
	// DefaultProgressDeadline applies where a rollout sets none, and where there is no rollout.
	DefaultProgressDeadline = 5 * time.Minute
)

// Rollout paces the changes that restart scalers.
type Rollout struct {
	// maxConcurrent is how many clusters are updated at once. It defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	MaxConcurrent *int32 `json:"maxConcurrent,omitempty"`

	// progressDeadline is how long a scaler has to come back before it returns to its last good settings and the
	// rollout halts. It defaults to 5m. A pod that cannot be pulled, or that crashes, is given up on sooner.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="progressDeadline must be at least 1s"
	ProgressDeadline Duration `json:"progressDeadline,omitempty"`

	// stages are updated in order. A cluster is in the first that selects it, and the rest come last.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.name == b.name))",message="each stage needs a name of its own"
	Stages []RolloutStage `json:"stages,omitempty"`
}

// RolloutStage is some clusters that are updated before others.
type RolloutStage struct {
	// name of the stage, such as canary.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	Name string `json:"name"`

	// clusterSelector picks among the profile's Clusters by their labels. Write {} for all that no earlier stage has.
	// +required
	ClusterSelector LabelSelector `json:"clusterSelector"`

	// soak is how long each of the stage's scalers must work on the new settings before the next stage begins.
	// +optional
	Soak Duration `json:"soak,omitempty"`
}

// StageOf returns the stage of a Cluster with these labels, and its place in the order.
func (r *Rollout) StageOf(labels map[string]string) (int, RolloutStage) {
	at := slices.IndexFunc(r.Stages, func(stage RolloutStage) bool { return stage.ClusterSelector.Matches(labels) })
	if at < 0 {
		return len(r.Stages), RolloutStage{Name: LastStage}
	}
	return at, r.Stages[at]
}

// Deadline returns progressDeadline or its default. The Rollout may be nil.
func (r *Rollout) Deadline() time.Duration {
	if r == nil {
		return DefaultProgressDeadline
	}
	return r.ProgressDeadline.Or(DefaultProgressDeadline)
}

// RolloutStatus is how far a rollout has come. All of it is rebuilt when it is lost.
type RolloutStatus struct {
	// stage is the first that is not finished. It is unset when all are.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`

	// stages count the clusters that this rollout governs and that have a scaler of the operator's. The last is (rest).
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=17
	Stages []StageStatus `json:"stages,omitempty"`

	// inFlight are the clusters whose turn it is.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	InFlight []ClusterTurn `json:"inFlight,omitempty"`

	// failed names the first few clusters that did not come back, and so halt the rollout.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Failed []ClusterNote `json:"failed,omitempty"`

	// passedOver names the first few clusters that the rollout does not wait for.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	PassedOver []ClusterNote `json:"passedOver,omitempty"`
}

// StageStatus counts a stage's clusters by their state.
type StageStatus struct {
	// name of the stage.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// clusters is the sum of the other counts.
	// +optional
	Clusters int32 `json:"clusters"`

	// updated clusters run the current settings.
	// +optional
	Updated int32 `json:"updated"`

	// soaking clusters work on the current settings, and have yet to do so for the stage's soak.
	// +optional
	Soaking int32 `json:"soaking,omitempty"`

	// updating clusters have their turn.
	// +optional
	Updating int32 `json:"updating,omitempty"`

	// waiting clusters have yet to get their turn.
	// +optional
	Waiting int32 `json:"waiting,omitempty"`

	// failed clusters did not come back, and have returned to their last good settings.
	// +optional
	Failed int32 `json:"failed,omitempty"`

	// passedOver clusters cannot be updated or cannot show that an update works.
	// +optional
	PassedOver int32 `json:"passedOver,omitempty"`
}

// ClusterTurn lets one cluster take one revision.
type ClusterTurn struct {
	// cluster is the Cluster's namespace/name.
	// +required
	// +kubebuilder:validation:MaxLength=317
	Cluster string `json:"cluster"`

	RolloutRevision `json:",inline"`

	// since is when the turn began.
	// +required
	Since metav1.Time `json:"since"`
}

// RolloutRevision identifies what a cluster is to run.
type RolloutRevision struct {
	// layers is a digest of the cluster's ClusterScalerProfiles.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Layers string `json:"layers,omitempty"`

	// operator is a digest of the operator's version and default images.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Operator string `json:"operator,omitempty"`
}

// ClusterNote says what is the matter with one cluster.
type ClusterNote struct {
	// cluster is the Cluster's namespace/name.
	// +required
	// +kubebuilder:validation:MaxLength=317
	Cluster string `json:"cluster"`

	// reason is one of a binding's reasons, or NotReporting.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Reason string `json:"reason,omitempty"`

	// message gives the cause.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`

	// since is when a cluster that failed did so.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`
}

// RolloutState is where a scaler is in a rollout: Waiting, Updating, Soaking, Updated, Failed or PassedOver.
//
// +kubebuilder:validation:MaxLength=32
type RolloutState string

// The states, which StageStatus explains.
const (
	RolloutWaiting    RolloutState = "Waiting"
	RolloutUpdating   RolloutState = "Updating"
	RolloutSoaking    RolloutState = "Soaking"
	RolloutUpdated    RolloutState = "Updated"
	RolloutFailed     RolloutState = "Failed"
	RolloutPassedOver RolloutState = "PassedOver"
)

// BindingRollout says whether a binding's scaler runs the current settings.
type BindingRollout struct {
	// state of the scaler.
	// +required
	State RolloutState `json:"state"`

	// profile is the ClusterScalerProfile whose rollout governs. It is unset where only --upgrade-concurrency does.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Profile string `json:"profile,omitempty"`

	// stage is the cluster's, in that rollout.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Stage string `json:"stage,omitempty"`

	RolloutRevision `json:",inline"`

	// upgrade is set while the change that waits includes an upgrade of the operator.
	// +optional
	Upgrade bool `json:"upgrade,omitempty"`

	// reason says why the scaler failed or is passed over.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Reason string `json:"reason,omitempty"`

	// message explains the state.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`

	// since is when any of this last changed.
	// +optional
	Since metav1.Time `json:"since,omitzero"`
}
