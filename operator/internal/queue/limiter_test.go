package queue

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestLimiterAdmitsInOrderAndWaitsForNobodyLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, limiter, called := NewWithT(t), NewLimiter[int](2, time.Minute), make(chan int, 4)
		enter := func(key int) bool { return limiter.TryEnter(key, func() { called <- key }) }
		g.Expect([]bool{enter(1), enter(2), enter(3), enter(4), enter(3)}).To(Equal([]bool{true, true, false, false, false}))

		limiter.Leave(1)
		g.Expect(called).To(Receive(Equal(3)))
		g.Expect(called).To(BeEmpty())
		g.Expect(enter(3)).To(BeTrue())
		<-time.After(time.Minute + time.Second)
		synctest.Wait()
		g.Expect(called).To(Receive(Equal(4)))
		g.Expect(called).To(BeEmpty())
	})
}

func TestLimiterWaitsForNoActionThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, limiter, began := NewWithT(t), NewLimiter[int](1, time.Minute), time.Now()
		go limiter.Do(1, func() error { <-t.Context().Done(); return nil }) //nolint:errcheck // It has none.
		synctest.Wait()
		g.Expect(limiter.Do(2, func() error { return nil })).To(Succeed())
		g.Expect(time.Since(began)).To(Equal(time.Minute))
	})
}
