package model

import (
	"errors"
	"fmt"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	namespace      = "prod"
	clusterName    = "prod"
	syncPeriod     = 10 * time.Second
	handoverPeriod = 10 * time.Second
)

var (
	poolNames = []string{"a", "b"}
	// poolOf has the pool of each binding. Two of them want the same one.
	poolOf = map[string]string{"a": "a", "b": "b", "rival": "a"}

	errInjected = errors.New("an injected failure")
)

// reach is the state of the workload cluster's API server.
type reach string

const (
	up        reach = "up"
	down      reach = "down, unnoticed"
	knownDown reach = "down"
)

// trap springs at one of the operator's later requests.
type trap struct {
	writesOnly bool
	skip       int
	// spring stands in for the request, which it may make or not.
	spring func(request func() error) error
}

// crash is the panic that ends an operator's life.
type crash struct{}

// world is everything: two API servers, a cloud, the operator, and the others that act on a pool.
type world struct {
	t                    rapid.TB
	strategy             *strategy
	management, workload *store
	cloud                *modelCloud
	stories              map[string]*story

	// operator is nil from a crash until restartAt.
	operator  *operator
	restartAt time.Time
	// watchStuckUntil delays the operator's watch of a kind, and podsStuckUntil the kubelet.
	watchStuckUntil map[string]time.Time
	podsStuckUntil  time.Time
	reach           reach
	trap            *trap
	writes          int
	// moment counts the starts and ends of the operator's passes, which take no time on the clock.
	moment int
	// nextDeletion is when the API server can delete another binding of a CRD that is going.
	nextDeletion time.Time
	// falselyReadySince has the bindings that say Ready while nothing scales their pools.
	falselyReadySince map[types.UID]time.Time
	// recordDeleted is set once the user has deleted Helm's record.
	recordDeleted bool
}

func newWorld(t rapid.TB, s *strategy) *world {
	w := &world{t: t, strategy: s, reach: up, watchStuckUntil: map[string]time.Time{}, stories: map[string]*story{}}
	w.falselyReadySince = map[types.UID]time.Time{}
	w.management = &store{objects: objects{}, changed: w.changed}
	w.workload = &store{objects: objects{}, changed: w.changed}
	w.cloud = &modelCloud{weather: fair, groups: map[string]*group{}}
	w.installCRD()
	w.installAgentPoolCRD()
	w.management.put(user, &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: clusterName}})
	w.workload.put(user, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceSystem}})
	for _, name := range poolNames {
		w.createPool(name)
	}
	w.operator = startOperator(w)
	return w
}

func (w *world) changed(manager string, before, after client.Object) {
	if w.operator != nil {
		w.operator.events = append(w.operator.events, [2]client.Object{before, after})
	}
	w.judge(manager, before, after)
}

// call makes a request for the operator.
func (w *world) call(write bool, request func() error) error {
	if write {
		w.writes++
	}
	if armed := w.trap; armed != nil && (write || !armed.writesOnly) {
		if armed.skip--; armed.skip < 0 {
			w.trap = nil
			w.logf("the trap springs")
			return armed.spring(request)
		}
	}
	return request()
}

func (w *world) stuck(kind string) bool { return time.Now().Before(w.watchStuckUntil[kind]) }

func (w *world) logf(format string, args ...any) {
	w.t.Logf("%s %s", time.Now().UTC().Format("04:05.000"), fmt.Sprintf(format, args...))
}

func (w *world) kill() {
	if w.operator != nil {
		w.operator.stop()
	}
	w.operator = nil
}

// reconcile runs one of the operator's passes, and survives its crash.
func (w *world) reconcile(name string) {
	w.moment++
	defer func() {
		w.moment++
		if cause := recover(); cause == (crash{}) {
			w.kill()
		} else if cause != nil {
			panic(cause)
		}
	}()
	_ = w.operator.reconcile(name)
}

// run lets time pass, with the operator and the kubelet doing what is due.
func (w *world) run(duration time.Duration) {
	end := time.Now().Add(duration)
	for passes := 0; ; passes++ {
		// The poller gets to finish whatever it can, so that a seed always gives the same order.
		synctest.Wait()
		w.tick()
		wait, woken := min(time.Until(end), time.Second), chan struct{}(nil)
		if o := w.operator; o != nil {
			name, until := o.next()
			if until <= 0 {
				if passes > 200 {
					w.t.Fatalf("the operator is in a hot loop, at %s", name)
				}
				w.reconcile(name)
				continue
			}
			wait, woken = min(wait, until), o.woken
		}
		if !time.Now().Before(end) {
			return
		}
		passes = 0
		select {
		case <-woken:
		case <-time.After(wait):
		}
	}
}

func (w *world) tick() {
	now := time.Now()
	for _, name := range poolNames {
		w.tickProvider(name)
		w.removeTerminated(name)
	}
	w.deleteNextBinding()
	if !now.Before(w.podsStuckUntil) {
		w.startPod()
		w.stopOldPods()
	}
	w.reportStatus()
	if w.operator == nil && !now.Before(w.restartAt) {
		w.logf("the operator starts")
		w.operator = startOperator(w)
	}
	if w.operator != nil {
		w.operator.catchUp()
	}
	w.checkReady()
}
