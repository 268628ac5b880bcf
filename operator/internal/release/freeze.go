package release

import (
	"cmp"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// Stop deletes the scaler's Deployment, ahead of its uninstall.
type Stop struct {
	action
	At Location
}

// Record needs no outcome, since the uninstall deletes the same and reports a failure.
func (Stop) Record(f *Facts) {
	f.found, f.foundAt, f.stopped = new(*f.found), time.Time{}, true
	f.found.deployment = version{}
}

// stopFrozen goes by memory alone to end a scaler whose pools a profile has all frozen. An uninstall takes dozens of
// requests, so it is left for another reconcile, behind the stops of the rest of the fleet.
func stopFrozen(f *Facts, d *Decision) Action {
	if f.stopped {
		d.requeue(quietPeriod)
		return end
	}
	// Helm's Secret must be there to lead back to the rest.
	if f.DryRun || d.record == nil || d.found.Record == nil || d.found.deployment == (version{}) ||
		f.workload == nil && !d.found.Locations[0].InManagement() {
		return nil
	}
	frozen := 0
	for _, entry := range d.record.Pools {
		if leave, _ := f.Requests.Submissions[entry.Binding].Request.(membership.Leave); leave.AtOnce {
			frozen++
		}
	}
	switch frozen {
	case 0:
		return nil
	case len(d.record.Pools):
		return Stop{At: d.found.Locations[0]}
	}
	// The other bindings have the same layers, and are about to follow.
	d.waitingSince = cmp.Or(d.waitingSince, f.Now)
	if wait := d.waitingSince.Add(quietPeriod).Sub(f.Now); wait > 0 {
		d.requeue(wait)
		return end
	}
	return nil
}

// installedWith is what the bindings keep of the record, which goes with the release when all its pools are frozen.
func installedWith(f *Facts, d *Decision) *v1alpha1.InstalledWith {
	if d.record == nil {
		return nil
	}
	var kept v1alpha1.InstalledWith
	for _, name := range d.record.ClusterProfiles {
		// A record can be edited, and a status that is out of bounds could never be written.
		if len(name) <= 253 && len(kept.ClusterProfiles) < 64 {
			kept.ClusterProfiles = append(kept.ClusterProfiles, name)
		}
	}
	if d.recordAt.InManagement() {
		kept.ManagementPod = podDigest(f, &d.record.Settings)
	}
	return &kept
}

// hadLayers names the ClusterScalerProfiles that the scaler had before it was uninstalled.
func (r requests) hadLayers() (names []string) {
	for _, request := range r {
		names = append(names, profileOf(request).InstalledWith.ClusterProfiles...)
	}
	return names
}

// hadPod reports whether the scaler ran in the management cluster with this podDigest before it was uninstalled.
func (r requests) hadPod(digest string) bool {
	return digest != "" && r.contains(func(request membership.Request) bool {
		return profileOf(request).InstalledWith.ManagementPod == digest
	})
}
