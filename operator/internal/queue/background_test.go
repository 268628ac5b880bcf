package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// work runs one worker, with room for two more reconciles, on a simulated clock. It returns the source, and a way to
// see the seconds at which an item's reconciles began.
func work(
	t *testing.T, run func(item string, count int) (reconcile.Result, error),
) (*Source[string], func(item string) []int) {
	var mu sync.Mutex
	began, start := map[string][]int{}, time.Now()
	reconciles := func(item string) []int {
		mu.Lock()
		defer mu.Unlock()
		return began[item]
	}
	source, queue := &Source[string]{}, priorityqueue.New[string]("")
	t.Cleanup(queue.ShutDown)
	NewWithT(t).Expect(source.Start(t.Context(), queue)).To(Succeed())
	background := NewBackground(
		reconcile.TypedFunc[string](func(_ context.Context, item string) (reconcile.Result, error) {
			mu.Lock()
			began[item] = append(began[item], int(time.Since(start).Seconds()))
			mu.Unlock()
			return run(item, len(reconciles(item)))
		}), source, 2, time.Minute)
	go func() {
		for item, stopped := queue.Get(); !stopped; item, stopped = queue.Get() {
			_, _ = background.Reconcile(t.Context(), item)
			queue.Done(item)
		}
	}()
	return source, reconciles
}

func TestASlowReconcileHoldsUpOnlyItsOwnItem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, reconciles := work(t, func(item string, _ int) (reconcile.Result, error) {
			if item == "hanging" {
				time.Sleep(20 * time.Second)
			}
			return reconcile.Result{}, nil
		})
		for range 2 {
			source.Add("hanging", Urgent)
			synctest.Wait()
			source.Add("healthy", Usual)
			time.Sleep(10 * time.Second)
		}
		source.Add("healthy", Usual)
		time.Sleep(time.Hour)

		g := NewWithT(t)
		g.Expect(reconciles("hanging")).To(Equal([]int{0, 20}), "an event during a reconcile is served after it")
		g.Expect(reconciles("healthy")).To(Equal([]int{1, 10, 20}), "only the first hang is waited for")
	})
}

func TestASlowReconcileIsFollowedUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, reconciles := work(t, func(_ string, count int) (reconcile.Result, error) {
			time.Sleep(2 * time.Second)
			switch count {
			case 1:
				return reconcile.Result{RequeueAfter: 8 * time.Second}, nil
			case 2:
				return reconcile.Result{}, errors.New("refused")
			case 3:
				panic("a bug")
			}
			return reconcile.Result{}, nil
		})
		source.Add("slow", Usual)
		time.Sleep(time.Hour)
		NewWithT(t).Expect(reconciles("slow")).To(Equal([]int{0, 10, 13, 17}))
	})
}

func TestOnlySoManySlowReconcileesRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, reconciles := work(t, func(string, int) (reconcile.Result, error) {
			time.Sleep(20 * time.Second)
			return reconcile.Result{}, nil
		})
		for _, item := range []string{"a", "b", "c", "d"} {
			source.Add(item, Usual)
		}
		time.Sleep(time.Hour)
		NewWithT(t).Expect(slices.Concat(reconciles("a"), reconciles("b"), reconciles("c"), reconciles("d"))).
			To(Equal([]int{0, 1, 2, 20}))
	})
}
