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
