package release

import (
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Reserve takes the cluster for the release, unless a scaler that it excludes has it.
type Reserve struct {
	action
	Excludes []v1alpha1.Scaler
}

// Record takes the scaler that has the cluster, if another does.
func (Reserve) Record(f *Facts, holder v1alpha1.Scaler) { f.reservedBy = &holder }

// WriteExtraObjects writes what a release needs that is kept outside Helm.
type WriteExtraObjects struct {
	action
	// Namespace and the ConfigMaps in it are in the workload cluster, wherever the scaler runs.
	Namespace  string
	ConfigMaps map[string]map[string]string
	// Keys, if set, are copied to a Secret beside the release.
	At   Location
	Keys map[string][]byte
}

// Record takes the ConfigMaps that are someone else's, by name. They do not hold up the pools that do not need them.
func (WriteExtraObjects) Record(f *Facts, conflicts map[string]*problem.Problem, err error) {
	if f.failure = err; err == nil {
		f.nameConflicts = conflicts
	}
}

// Apply installs or upgrades the release.
type Apply struct {
	action
	At     Location
	Values *Values
	// Install is set when nothing of the release exists.
	Install bool
	Why     string
	// Before is the last record that was seen.
	Before *Record
	// OldImage is the Deployment's, if that is known.
	OldImage string
	digest   string
}

// Record takes the record as Helm has stored it.
func (a Apply) Record(f *Facts, stored *Record, err error) {
	if f.failure = err; err != nil {
		return
	}
	clear(f.deployments)
	f.observed, f.podsRead = false, false
	// Observing is not needed after an install, since all that there is of the release has just been written.
	if a.Install || f.DryRun {
		found := *f.found
		found.Locations, found.Record, found.Digest, found.Drift = []Location{a.At}, stored, a.digest, Drift{}
		found.Image = a.Values.Runtime.Image
		f.remember(found)
		f.observed = true
	}
}

// PruneExtraObjects deletes those that the release has stopped using.
type PruneExtraObjects struct {
	action
	At Location
	// Keys is set to delete the copy of the keys.
	Keys bool
	// KeepConfigMaps has those that stay.
	KeepConfigMaps map[string]map[string]string
}

// Record takes the outcome.
func (PruneExtraObjects) Record(f *Facts, err error) { f.failure = err }

// Uninstall removes the release from one location, in the order of its fields. Whatever leads back to the rest goes
// after the rest, so that an uninstall which a crash cuts short is found again.
type Uninstall struct {
	action
	At Location
	// LabelLease, if set, gets the release's labels. It can be deleted only once the scaler has stopped.
	LabelLease client.Object
	// Then the extra ConfigMaps and the Helm release go, and then these kinds, by label: Helm leaves objects behind when
	// its record is lost.
	Kinds []schema.GroupVersionKind
	// RoleNamespace is set if the Role and its binding are not beside the rest.
	RoleNamespace string
	Why           string
}

// Record takes the outcome.
func (a Uninstall) Record(f *Facts, err error) {
	clear(f.deployments)
	f.failure, f.uninstalled = err, append(f.uninstalled, a.At)
	if f.DryRun {
		f.found = &Installed{inManagement: f.found.inManagement, inWorkload: f.found.inWorkload,
			Locations: slices.DeleteFunc(slices.Clone(f.found.Locations), func(at Location) bool { return at == a.At }),
		}
	}
	if f.observed = f.DryRun; !f.observed {
		f.foundAt = time.Time{}
	}
}

// DeleteLeaseAndStatus deletes, in order, what a scaler that has stopped wrote itself. Left behind, that would pass for
// a foreign scaler's, or for the next one's.
type DeleteLeaseAndStatus struct {
	action
	Objects []client.Object
}

// Record takes the outcome.
func (DeleteLeaseAndStatus) Record(f *Facts, err error) {
	if f.failure = err; err == nil {
		f.stopping, f.foreign = "", foreignSearch{}
	}
}

// WriteLinkedGroup sends one of the writes that ReadLinkedGroups returned.
type WriteLinkedGroup struct {
	action
	scalers.GroupWrite
	// Pool is the one that the group is for.
	Pool string
}

// Record takes the pool's health afterwards, or nil if nothing was sent.
func (a WriteLinkedGroup) Record(f *Facts, health *scalers.PoolHealth) {
	if f.groupWrites = f.groupWrites[1:]; health != nil {
		f.linked.health.Pools[a.Binding] = *health
	}
}

// PatchOrphan takes the orphan annotation off a pool that the scaler has forgotten.
type PatchOrphan struct {
	action
	Update *pool.Update
	Why    string
}

// Record takes the outcome. A lost race says nothing of the other pools, and the next reconcile tries again.
func (PatchOrphan) Record(f *Facts, err error) {
	if !apierrors.IsConflict(err) {
		f.failure = err
	}
}
