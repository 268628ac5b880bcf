package release

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// requests are a release's, by binding. A binding that is detached, or has submitted nothing, has a passive Keep.
type requests map[string]membership.Request

// readConfig asks for the profiles that any request names, the deployed one, and the bindings that are silent.
func readConfig(f *Facts, d *Decision) Action {
	if f.config != nil {
		return nil
	}
	read := ReadConfig{Cluster: f.Cluster}
	profiles := sets.New(v1alpha1.DefaultProfileName)
	for _, submission := range f.Requests.Submissions {
		profiles.Insert(profileOf(submission.Request).Name)
	}
	if d.record != nil {
		profiles.Insert(d.record.ProfileName)
		for _, entry := range d.record.Pools {
			if _, submitted := f.Requests.Submissions[entry.Binding]; !submitted {
				read.Bindings = append(read.Bindings, entry.Binding)
			}
		}
	}
	read.Profiles = sets.List(profiles.Delete(""))
	return read
}

// gatherRequests keeps a deployed pool whose binding is detached, or exists and has submitted nothing yet.
func gatherRequests(f *Facts, d *Decision) {
	keep := func(name string) membership.Request {
		return membership.Keep{Passive: true, Pool: scalers.Pool{Name: name}}
	}
	d.requests = requests{}
	for binding, submission := range f.Requests.Submissions {
		d.requests[binding] = submission.Request
		if is[membership.Detach](submission.Request) {
			deployed, _ := d.record.pool(binding)
			d.requests[binding] = keep(deployed.Name)
		}
		d.hadUnmarkedPool = d.hadUnmarkedPool || unmarked(submission.Request)
	}
	for _, deployed := range ptr.Deref(d.record, Record{}).Pools {
		spec := f.config.Bindings[deployed.Binding]
		if d.requests[deployed.Binding] == nil && spec != nil && spec.Scaler == f.Key.Scaler &&
			(spec.PoolRef.Name == "" || pool.ID(spec.PoolRef) == deployed.Name) {
			d.requests[deployed.Binding] = keep(deployed.Name)
		}
		if d.requests[deployed.Binding] == nil && spec == nil && wentWithCRD(f, deployed.Name) {
			d.requests[deployed.Binding] = keep(deployed.Name)
		}
	}
}

// wentWithCRD reports whether a pool whose binding is gone must stay, although the store no longer has its Detach. A
// binding that wanted its pool out has annotated it as orphaned.
func wentWithCRD(f *Facts, name string) bool {
	return f.crdDeleted && !slices.ContainsFunc(f.Orphans, func(p *pool.Pool) bool { return p.ID() == name })
}

// oldestFirst returns the bindings that want the scaler, in the order in which they get their way.
func (r requests) oldestFirst() (names []string) {
	for name, request := range r {
		if !is[membership.Leave](request) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(profileOf(r[a]).Since.Compare(profileOf(r[b]).Since), cmp.Compare(a, b))
	})
	return names
}

func (r requests) contains(matches func(membership.Request) bool) bool {
	for _, request := range r {
		if matches(request) {
			return true
		}
	}
	return false
}

func is[T membership.Request](request membership.Request) bool {
	_, matches := request.(T)
	return matches
}

// poolOf returns as much of a request's pool as is known.
func poolOf(request membership.Request) scalers.Pool {
	switch request := request.(type) {
	case membership.Check:
		return request.Pool
	case membership.Join:
		return request.Pool
	case membership.Keep:
		return request.Pool
	case membership.Leave:
		return scalers.Pool{Name: request.Pool}
	}
	return scalers.Pool{}
}

func profileOf(request membership.Request) membership.Profile {
	switch request := request.(type) {
	case membership.Check:
		return request.Profile
	case membership.Join:
		return request.Profile
	case membership.Keep:
		return request.Profile
	}
	return membership.Profile{}
}

func maxOf(request membership.Request) *int32 {
	switch request := request.(type) {
	case membership.Join:
		return request.Max
	case membership.Keep:
		return request.Max
	}
	return nil
}

func passive(request membership.Request) bool {
	keep, _ := request.(membership.Keep)
	return keep.Passive
}

// unmarked reports a Check of a pool that its provider still sizes.
func unmarked(request membership.Request) bool {
	check, isCheck := request.(membership.Check)
	return isCheck && !check.Marked
}

// wantsIn reports whether the pool is to stay in a scaler that knows it.
func wantsIn(request membership.Request) bool {
	return !is[membership.Leave](request) && !unmarked(request)
}

// joining reports whether some binding is still working out its entry.
func (p *Progress) joining() bool {
	for name, request := range p.requests {
		check, checks := request.(membership.Check)
		keep, keeps := request.(membership.Keep)
		if p.refused[name] == nil && (checks && !check.Blocked || keeps && !keep.Blocked) {
			return true
		}
	}
	return false
}
