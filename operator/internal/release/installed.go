package release

import (
	"hash/crc32"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// Installed is what was found of a release in the API servers. Our labels alone decide what belongs to it.
type Installed struct {
	// Locations are all that hold a part of the release. There is more than one only if someone else has been at work.
	Locations []Location
	// Record, Digest and Drift are those of the newest revision at the first location.
	Record *Record
	Digest string
	Drift  Drift
	// Image and StopsOldPods are from that revision's values.
	Image        string
	StopsOldPods bool
	// LeaseNamespace has the Lease of a scaler whose uninstall was cut short.
	LeaseNamespace string
	// Siblings has the cluster's other autoscaler, if a Secret of that was seen.
	Siblings []membership.Key

	// inManagement and inWorkload say where it was looked for.
	inManagement, inWorkload bool
	deployment               version
}

// Drift is how a release's objects differ from its manifest. It is zero when they do not.
type Drift struct {
	Missing bool
	// Changed fingerprints the objects that differ.
	Changed string
}

// version tells one state of a Deployment's spec from another.
type version struct {
	uid        types.UID
	generation int64
}

func versionOf(deployment *appsv1.Deployment) version {
	if deployment == nil {
		return version{}
	}
	return version{uid: deployment.UID, generation: deployment.Generation}
}

func (m *Memory) remember(found Installed) {
	if m.found = &found; len(found.Locations) == 0 {
		return
	}
	m.usedManagement = m.usedManagement || slices.ContainsFunc(found.Locations, Location.InManagement)
	if found.Record = found.Record.trustedAt(found.Locations[0]); found.Record != nil {
		m.record, m.recordAt = found.Record, found.Locations[0]
	}
}

func (m *Memory) installed() bool { return len(m.found.Locations) > 0 }

// scope leaves out the management cluster where it can, since most releases never have a part there and a whole fleet
// shares its API server. But nothing is ever taken to have gone, and so no mark comes off, without a look there.
func scope(f *Facts, d *Decision) Scope {
	return Scope{
		Workload:   f.workload != nil,
		Management: d.usedManagement || d.stopping != "" || f.workload == nil || f.leaving() || f.InManagement,
	}
}

// observe looks for the release when what is remembered of it may be out of date.
func observe(f *Facts, d *Decision) Action {
	switch {
	case d.found == nil || scope(f, d).Management && !d.found.inManagement:
	case f.observed:
		return nil
	case f.Now.Sub(d.foundAt) >= observePeriod(f):
	case !d.installed():
		return nil
	default:
		deployment, next := readDeployment(f, d.found.Locations[0])
		if next != nil || versionOf(deployment) == d.found.deployment {
			return next
		}
	}
	return observeAction(f, d)
}

func observeAction(f *Facts, d *Decision) Action {
	where := scope(f, d)
	return Observe{Scope: where, Lease: where.Management && writesLeaseAndStatus(f) && d.stopping == ""}
}

// observePeriod is how long drift can go unnoticed in anything but the Deployment, which is watched. It is 6 to 10 sync
// periods, by the release's name, so that those which were first seen together drift apart.
func observePeriod(f *Facts) time.Duration {
	return f.SyncPeriod * time.Duration(600+crc32.ChecksumIEEE([]byte(f.Key.String()))%400) / 100
}

func readDeployment(f *Facts, at Location) (*appsv1.Deployment, Action) {
	deployment, read := f.deployments[at]
	if !read {
		return nil, ReadDeployment{At: at}
	}
	return deployment, nil
}

// readPods returns nil once they have been read in this reconcile.
func readPods(f *Facts, d *Decision) Action {
	if f.podsRead {
		return nil
	}
	return ReadPods{Scope: scope(f, d)}
}
