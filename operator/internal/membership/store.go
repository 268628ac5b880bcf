package membership

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// Revision tells one request from every other, even from an equal one that was submitted earlier.
type Revision uint64

// Submission is a binding's latest request.
type Submission struct {
	Request  Request
	Revision Revision
	// Final is set when the binding is gone, and so waits for no result.
	Final bool

	result *Result
}

// Status is what a binding can see of a release.
type Status struct {
	// Request is the binding's latest, if that was to this release, and Result is nil until it has been answered.
	Request Request
	Result  *Result
	// Submitted is set if the binding has a request with any release.
	Submitted bool
	// Deployed is nil until the release is known.
	Deployed *Deployed
}

// Snapshot is a release's requests at one moment.
type Snapshot struct {
	// Submissions are by the name of their binding.
	Submissions map[string]Submission
	// Changed is when the newest was submitted.
	Changed  time.Time
	Deployed *Deployed
}

// Events are how a Store tells of changes. They are called with its lock held.
type Events struct {
	Submitted func(Key, Request)
	// Answered is called for a binding whose Status has changed. Resized says that its scaler has set a new target.
	Answered func(binding types.NamespacedName, resized bool)
}

// Store holds requests and results. A result belongs to exactly one revision, so a binding cannot take "the pool is
// out" from before its own Join for the answer to its Leave. Nothing here needs to survive a restart: a binding that
// has submitted nothing yet is taken to want Keep.
type Store struct {
	events Events

	mu       sync.Mutex
	last     Revision
	keys     map[types.NamespacedName]Key
	releases map[Key]*Snapshot
}

// NewStore returns an empty Store.
func NewStore(events Events) *Store {
	return &Store{events: events, keys: map[types.NamespacedName]Key{}, releases: map[Key]*Snapshot{}}
}

func (k Key) binding(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: k.Cluster.Namespace, Name: name}
}

// Submit states a binding's request, and withdraws any that it had with another release. An equal request keeps its
// revision.
func (s *Store) Submit(key Key, binding string, request Request) Revision {
	s.mu.Lock()
	defer s.mu.Unlock()
	key = s.answering(key, binding)
	old, submitted := s.keys[key.binding(binding)]
	if submitted && old != key {
		s.put(old, binding, Submission{Request: Leave{}, Final: true})
	} else if submitted {
		if latest := s.releases[key].Submissions[binding]; reflect.DeepEqual(latest.Request, request) {
			return latest.Revision
		}
	}
	s.keys[key.binding(binding)] = key
	return s.put(key, binding, Submission{Request: request})
}

// Withdraw says that a binding is gone. Its pool leaves the release when that can be reached.
func (s *Store) Withdraw(binding types.NamespacedName) { s.finish(binding, Leave{}) }

// Detach says that a binding is gone, and that its scaler is to run on as it is.
func (s *Store) Detach(binding types.NamespacedName) { s.finish(binding, Detach{}) }

func (s *Store) finish(binding types.NamespacedName, request Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if key, submitted := s.keys[binding]; submitted {
		delete(s.keys, binding)
		s.put(key, binding.Name, Submission{Request: request, Final: true})
	}
}

func (s *Store) put(key Key, binding string, submission Submission) Revision {
	if s.releases[key] == nil {
		s.releases[key] = &Snapshot{Submissions: map[string]Submission{}}
	}
	s.last++
	submission.Revision = s.last
	s.releases[key].Submissions[binding], s.releases[key].Changed = submission, time.Now()
	s.events.Submitted(key, submission.Request)
	return s.last
}

// Status returns what a binding can see of a release.
func (s *Store) Status(key Key, binding string) (status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, status.Submitted = s.keys[key.binding(binding)]
	if release := s.releases[s.answering(key, binding)]; release != nil {
		deployed := release.Deployed
		if deployed != nil && (deployed.Only == nil || slices.Contains(deployed.Only, binding)) {
			status.Deployed = deployed
		}
		if latest := release.Submissions[binding]; !latest.Final {
			status.Request, status.Result = latest.Request, latest.result
		}
	}
	return status
}

// Snapshot returns a release's requests.
func (s *Store) Snapshot(key Key) (snapshot Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if release := s.releases[key]; release != nil {
		snapshot = *release
		snapshot.Submissions = maps.Clone(release.Submissions)
	}
	return snapshot
}

// Keys returns the releases that anything has been submitted to and that match.
func (s *Store) Keys(match func(Key) bool) (keys []Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.releases {
		if match(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Bindings returns those that have a request with a release.
func (s *Store) Bindings(key Key) (names []types.NamespacedName) {
	for binding, submission := range s.Snapshot(key).Submissions {
		if !submission.Final {
			names = append(names, key.binding(binding))
		}
	}
	return names
}

// Answer gives the result of a revision. If the request has changed since, nobody sees it.
func (s *Store) Answer(key Key, binding string, revision Revision, result Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	release := s.releases[key]
	if release == nil {
		return
	}
	latest := release.Submissions[binding]
	before := latest.result
	if latest.Revision != revision || latest.Final || reflect.DeepEqual(before, &result) {
		return
	}
	latest.result = &result
	release.Submissions[binding] = latest
	resized := before != nil && before.Health.Target != nil && !ptr.Equal(before.Health.Target, result.Health.Target)
	s.events.Answered(key.binding(binding), resized)
}

// SetDeployed tells a release's bindings what is in force.
func (s *Store) SetDeployed(key Key, deployed *Deployed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	release := s.releases[key]
	if release == nil || reflect.DeepEqual(release.Deployed, deployed) {
		return
	}
	release.Deployed = deployed
	for binding := range release.Submissions {
		s.events.Answered(key.binding(binding), false)
	}
}

// Discard removes those of some revisions that are final, once nothing is left to do for them.
func (s *Store) Discard(key Key, revisions []Revision) {
	s.mu.Lock()
	defer s.mu.Unlock()
	release := s.releases[key]
	if release == nil {
		return
	}
	maps.DeleteFunc(release.Submissions, func(_ string, submission Submission) bool {
		return submission.Final && slices.Contains(revisions, submission.Revision)
	})
	if len(release.Submissions) == 0 {
		delete(s.releases, key)
	}
}
