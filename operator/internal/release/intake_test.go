package release

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
)

func TestIntakeAdmitsInOrderAndWaitsForNobodyLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, called := NewWithT(t), make(chan Key, intakeSize)
		var door intake
		key := func(n int) Key { return Key{Cluster: types.NamespacedName{Name: strconv.Itoa(n)}} }
		admitted := func(next Key) { called <- next }
		for n := range intakeSize + 2 {
			g.Expect(door.enter(key(n), admitted)).To(Equal(n < intakeSize))
		}
		g.Expect(door.enter(key(intakeSize), admitted)).To(BeFalse())

		door.leave(key(3), admitted)
		g.Expect(called).To(Receive(Equal(key(intakeSize))))
		g.Expect(called).To(BeEmpty())
		g.Expect(door.enter(key(intakeSize), admitted)).To(BeTrue())
		<-time.After(longestStay + time.Second)
		synctest.Wait()
		g.Expect(called).To(Receive(Equal(key(intakeSize + 1))))
	})
}

func TestHelmActionsTakeTurnsButWaitForNoneThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, turns, began := NewWithT(t), takingTurns{turns: make(chan struct{}, 1)}, time.Now()
		go turns.inTurn(func() error { <-t.Context().Done(); return nil }) //nolint:errcheck // It has none.
		synctest.Wait()
		g.Expect(turns.inTurn(func() error { return nil })).To(Succeed())
		g.Expect(time.Since(began)).To(Equal(longestTurn))
	})
}
