package release

import (
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Key identifies a release: there is one for each cluster and scaler.
type Key struct {
	Cluster types.NamespacedName
	Scaler  v1alpha1.Scaler
}

// Intent is what a binding wants of its release.
type Intent int

const (
	// Keep leaves the pool as it is deployed: in its last good place, or out.
	Keep Intent = iota
	// Propose asks whether a pool would be let in. Meanwhile it is kept out, unless it is marked already.
	Propose
	// Join puts a marked pool in.
	Join
	// Leave takes the pool out.
	Leave
)

// Request is a binding's wish.
type Request struct {
	Intent Intent
	// Pool is whole for Join, and otherwise has as much as is known. Leave needs its name to wait for the scaler's pods.
	Pool   scalers.Pool
	Marked bool
	// Max, if set, lowers the deployed entry's maximum even when the rest of the request cannot be met.
	Max *int32
	// Blocked is set while something keeps the binding from joining, so that nothing waits for it.
	Blocked bool
	// Profile is the name of a ScalerProfile, which must exist if ProfileRequired is set.
	Profile         string
	ProfileRequired bool
	// Passive is set for a binding that goes along with whichever profile is deployed.
	Passive bool
	Created time.Time
}

// Answer is the release's report on a Request.
type Answer struct {
	// Problem says why the request is not met, or for Join and Keep why the scaler is not serving the pool.
	Problem *problem.Problem
	// Health is what the scaler says of the pool.
	Health scalers.PoolHealth
	// Scaler is set while the pool is in the release.
	Scaler *v1alpha1.ScalerStatus
	// Bounds are those in force, where a pod keeps the ones that it was started with.
	Bounds *scalers.Bounds
	// Known is set for a Propose that would be let in, of a pool that a pod of the release still knows by its name.
	Known bool
}

// Board is where the two controllers meet. A report is only ever given for the very request that it answers, so a
// binding cannot take "the pool is out" from before its own Join for an answer to its Leave. Nothing here needs to
// survive a restart: a binding that has not posted yet is taken to want Keep.
type Board struct {
	requested func(Key, queue.Priority)
	reported  func(binding types.NamespacedName, priority queue.Priority)

	mu       sync.Mutex
	keys     map[types.NamespacedName]Key
	releases map[Key]*sheet
}

// sheet is one release's part of the board.
type sheet struct {
	posts   map[string]*post
	changed time.Time
	// standing is nil until it is known.
	standing *Standing
	// reserved keeps scalers that exclude this one out of the cluster.
	reserved bool
}

// Standing is a release as it is now. It is shared, and must not be changed.
type Standing struct {
	Profile *v1alpha1.ScalerProfileSpec
	Pools   []scalers.Pool
	// UpsetsRollouts is the scaler's trait, for this release.
	UpsetsRollouts bool
}

// Pool returns a binding's deployed entry, or nil.
func (s *Standing) Pool(binding string) *scalers.Pool {
	if pool, found := (&record{Pools: s.Pools}).pool(binding); found {
		return &pool
	}
	return nil
}

// post is replaced whenever its request changes, so its address identifies the request.
type post struct {
	request Request
	report  *Answer
	// left is set when the binding is gone, and abandoned when its pool is to stay in the release even so.
	left, abandoned bool
}

// NewBoard returns a Board that calls requested when a request changes, and reported when a report does.
func NewBoard(requested func(Key, queue.Priority), reported func(binding types.NamespacedName, priority queue.Priority)) *Board {
	return &Board{requested: requested, reported: reported, keys: map[types.NamespacedName]Key{}, releases: map[Key]*sheet{}}
}

// Post states a binding's request. It returns the report on that request, or nil while there is none.
func (b *Board) Post(key Key, binding string, request Request) *Answer {
	b.mu.Lock()
	defer b.mu.Unlock()
	name := types.NamespacedName{Namespace: key.Cluster.Namespace, Name: binding}
	if old, posted := b.keys[name]; posted && old != key {
		b.put(old, binding, &post{request: Request{Intent: Leave}, left: true})
	}
	b.keys[name] = key
	if sheet := b.releases[key]; sheet != nil {
		if old := sheet.posts[binding]; old != nil && !old.left && reflect.DeepEqual(old.request, request) {
			return old.report
		}
	}
	b.put(key, binding, &post{request: request})
	return nil
}

// Withdraw says that a binding is gone. Its pool leaves the release when that can be reached.
func (b *Board) Withdraw(binding types.NamespacedName) {
	b.retire(binding, &post{request: Request{Intent: Leave}, left: true})
}

// Abandon says that a binding is gone, and that its scaler is to run on as it is.
func (b *Board) Abandon(binding types.NamespacedName) {
	b.retire(binding, &post{request: Request{Intent: Keep, Passive: true}, left: true, abandoned: true})
}

func (b *Board) retire(binding types.NamespacedName, last *post) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if key, posted := b.keys[binding]; posted {
		delete(b.keys, binding)
		b.put(key, binding.Name, last)
	}
}

// Standing returns a release's, or nil while that is not known.
func (b *Board) Standing(key Key) *Standing {
	b.mu.Lock()
	defer b.mu.Unlock()
	if sheet := b.releases[key]; sheet != nil {
		return sheet.standing
	}
	return nil
}

// Keys returns the releases that anything has been posted for and that match.
func (b *Board) Keys(match func(Key) bool) []Key {
	b.mu.Lock()
	defer b.mu.Unlock()
	var keys []Key
	for key := range b.releases {
		if match(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Bindings returns those that have posted for a release.
func (b *Board) Bindings(key Key) []types.NamespacedName {
	var names []types.NamespacedName
	for binding, post := range b.read(key).posts {
		if !post.left {
			names = append(names, types.NamespacedName{Namespace: key.Cluster.Namespace, Name: binding})
		}
	}
	return names
}

func (b *Board) put(key Key, binding string, p *post) {
	if b.releases[key] == nil {
		b.releases[key] = &sheet{posts: map[string]*post{}}
	}
	b.releases[key].posts[binding], b.releases[key].changed = p, time.Now()
	if p.request.Intent == Propose {
		b.requested(key, queue.Usual)
	} else {
		b.requested(key, queue.Begun)
	}
}

// snapshot is a release's requests at one moment.
type snapshot struct {
	posts   map[string]*post
	changed time.Time
}

func (b *Board) read(key Key) snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := snapshot{posts: map[string]*post{}}
	if sheet := b.releases[key]; sheet != nil {
		taken.changed = sheet.changed
		for binding, post := range sheet.posts {
			taken.posts[binding] = post
		}
	}
	return taken
}

// answer files a report on a post that was read earlier. If the request has changed since, nobody sees it.
func (b *Board) answer(key Key, binding string, p *post, report Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !p.left && !reflect.DeepEqual(p.report, &report) {
		priority := queue.Begun
		if p.report != nil && p.report.Health.Target != nil && !ptr.Equal(p.report.Health.Target, report.Health.Target) {
			priority = queue.Urgent
		}
		p.report = &report
		b.reported(types.NamespacedName{Namespace: key.Cluster.Namespace, Name: binding}, priority)
	}
}

func (b *Board) setStanding(key Key, standing *Standing) {
	b.mu.Lock()
	defer b.mu.Unlock()
	sheet := b.releases[key]
	if sheet == nil || reflect.DeepEqual(sheet.standing, standing) {
		return
	}
	sheet.standing = standing
	for binding := range sheet.posts {
		b.reported(types.NamespacedName{Namespace: key.Cluster.Namespace, Name: binding}, queue.Begun)
	}
}

// reserve takes the cluster for a release, or returns the excluded scaler that has it.
func (b *Board) reserve(key Key, excludes []v1alpha1.Scaler) (holder v1alpha1.Scaler) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, other := range excludes {
		if sheet := b.releases[Key{Cluster: key.Cluster, Scaler: other}]; sheet != nil && sheet.reserved {
			return other
		}
	}
	if sheet := b.releases[key]; sheet != nil {
		sheet.reserved = true
	}
	return ""
}

func (b *Board) unreserve(key Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if sheet := b.releases[key]; sheet != nil {
		sheet.reserved = false
	}
}

// discard removes the posts of bindings that are gone, once nothing is left to do for them.
func (b *Board) discard(key Key, taken snapshot, abandonedToo bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	sheet := b.releases[key]
	if sheet == nil {
		return
	}
	for binding, post := range taken.posts {
		if post.left && (abandonedToo || !post.abandoned) && sheet.posts[binding] == post {
			delete(sheet.posts, binding)
		}
	}
	if len(sheet.posts) == 0 {
		delete(b.releases, key)
	}
}
