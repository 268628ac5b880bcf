package scalerrelease

import (
	"sync"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// reservations keep scalers that exclude each other from being installed in one cluster at the same moment.
type reservations struct {
	mu   sync.Mutex
	held map[membership.Key]bool
}

// reserve takes the cluster for a release, or returns the excluded scaler that has it.
func (r *reservations) reserve(key membership.Key, excludes []v1alpha1.Scaler) (holder v1alpha1.Scaler) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, other := range excludes {
		for _, release := range (membership.Key{Cluster: key.Cluster, Scaler: other}).OfScaler() {
			if r.held[release] {
				return other
			}
		}
	}
	if r.held == nil {
		r.held = map[membership.Key]bool{}
	}
	r.held[key] = true
	return ""
}

func (r *reservations) unreserve(key membership.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.held, key)
}
