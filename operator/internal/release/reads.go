package release

import (
	"cmp"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Action is something that the controller does for a decision, and then records. The reads are in this file, and the
// writes in writes.go.
type Action interface{ isAction() }

type action struct{}

func (action) isAction() {}

// jump is an Action that Decide never returns.
type jump int

func (jump) isAction() {}

const (
	skipPhase jump = iota
	end
)

// Connect asks for the connection to the workload cluster.
type Connect struct {
	action
	// First is set for a release that is new to this process, and so may have to wait its turn.
	First bool
}

// Record takes the cluster, or why it cannot be reached. With neither, the release is woken when it may go on.
func (Connect) Record(f *Facts, workload *Workload, unreachable *problem.Problem) {
	f.connected, f.queued, f.workload, f.unreachable = true, workload == nil && unreachable == nil, workload, unreachable
	if workload != nil && workload.New || unreachable != nil && f.found != nil && f.found.inWorkload {
		f.foundAt = time.Time{}
	}
}

// Scope is where a release's objects are looked for.
type Scope struct {
	// Workload is unset while that cluster cannot be reached.
	Workload bool
	// Management also makes the reads consistent. Without it they take the API server's cache, which spares etcd a read
	// of every Secret in the cluster.
	Management bool
}

// Observe finds what is installed.
type Observe struct {
	action
	Scope Scope
	// Lease is set to also look, if nothing is installed, for the Lease that an uninstall has labelled.
	Lease bool
}

// Record takes what was found.
func (a Observe) Record(f *Facts, found Installed, pods *ScalerPods, err error) {
	if f.failure, f.foundAt = err, (time.Time{}); err != nil {
		return
	}
	found.inManagement, found.inWorkload = a.Scope.Management, a.Scope.Workload
	if len(found.Locations) > 0 {
		found.deployment = pods.deployments[found.Locations[0]]
	}
	f.foundAt, f.pods, f.stopping = f.Now, pods, cmp.Or(f.stopping, found.LeaseNamespace)
	f.observed, f.podsRead, f.config = true, true, nil
	clear(f.deployments)
	f.remember(found)
}

// ReadPods lists the pods of the cluster's scalers, and all that could start one.
type ReadPods struct {
	action
	Scope Scope
}

// Record takes the pods.
func (ReadPods) Record(f *Facts, pods *ScalerPods, err error) {
	if f.failure = err; err == nil {
		f.pods, f.podsRead = pods, true
	}
}

// ReadDeployment takes the watched copy of the scaler's Deployment.
type ReadDeployment struct {
	action
	At Location
}

// Record takes the Deployment, or nil if there is none.
func (a ReadDeployment) Record(f *Facts, deployment *appsv1.Deployment, err error) {
	f.deployments[a.At], f.failure = deployment, err
}

// ReadHeartbeat takes the watched copy of the object that the scaler keeps fresh.
type ReadHeartbeat struct {
	action
	Like client.Object
}

// Record takes the object, or nil if there is none.
func (ReadHeartbeat) Record(f *Facts, heartbeat client.Object, err error) {
	f.heartbeat, f.failure = &heartbeat, err
}

// ReadConfig reads some bindings and profiles from the cache.
type ReadConfig struct {
	action
	Bindings, Profiles []string
	// Cluster is the one whose ClusterScalerProfiles are read.
	Cluster *clusterv1.Cluster
}

// Record takes those that exist.
func (ReadConfig) Record(f *Facts, config Config, err error) {
	f.config, f.crdDeleted, f.failure = &config, config.CRDDeleted, err
}

// ListBindings lists those of the Cluster's namespace.
type ListBindings struct{ action }

// Record takes the list, and whether their CRD is going or gone.
func (ListBindings) Record(f *Facts, all *v1alpha1.ScalerBindingList, crdDeleted bool, err error) {
	f.bindings, f.crdDeleted, f.failure = all, crdDeleted, err
}

// Discover asks what the management cluster serves.
type Discover struct{ action }

// Record takes the answer.
func (Discover) Record(f *Facts, apis scalers.APIs, err error) { f.apis, f.failure = &apis, err }

// ReadKeys reads the Secret that the profile names.
type ReadKeys struct {
	action
	Secret string
	cloud  scalers.Cloud
}

// Record takes the Secret, or nil if it does not exist.
func (a ReadKeys) Record(f *Facts, secret *corev1.Secret, err error) {
	f.keys, f.keysRead = keysRead{secret: a.Secret, cloud: a.cloud, at: f.Now, err: err}, true
	if err == nil {
		f.keys.keys, f.keys.err = pickKeys(f, secret, a.Secret, f.scaler.CredentialKeys(a.cloud))
	}
}

// FindForeign reads whatever could show a scaler that the operator did not install.
type FindForeign struct {
	action
	At Location
	// Name is set to read what has the release's name.
	Name   bool
	Leases []client.ObjectKey
}

// Record takes as much as could be read.
func (a FindForeign) Record(f *Facts, found *Foreign, err error) {
	f.foreignRead, f.foreign.location, f.foreign.at = true, a.At, f.Now
	if rival := cmp.Or(foreignDeployment(f, found), foreignName(f, a.At, found)); rival != nil {
		f.foreign.err = rival
	} else if f.foreign.err = err; err == nil && len(a.Leases) > 0 {
		f.foreign.renewed, f.foreign.err = foreignLease(f, found)
	}
}

// ReadLinkedGroups asks the service of a scaler with scalers.LinkedGroups.
type ReadLinkedGroups struct {
	action
	Release scalers.Release
}

// Record takes the answer.
func (a ReadLinkedGroups) Record(f *Facts, health scalers.Health, writes []scalers.GroupWrite) {
	f.linked, f.groupsRead, f.groupWrites = linkedRead{release: a.Release, at: f.Now, health: health}, true, writes
}
