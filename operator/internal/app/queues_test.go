package app

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

var _ = It("A release that is to let a pool go is served before one that is to take a pool", func(ctx context.Context) {
	var q queues
	ranked := priorityqueue.New[membership.Key]("")
	DeferCleanup(ranked.ShutDown)
	Expect(q.releases.Start(ctx, ranked)).To(Succeed())
	q.submitted(membership.Key{Scaler: "joins"}, membership.Join{})
	q.submitted(membership.Key{Scaler: "leaves"}, membership.Leave{Pool: "web"})
	Eventually(ranked.Len).Should(Equal(2))
	first, _ := ranked.Get()
	Expect(first.Scaler).To(BeEquivalentTo("leaves"))
})
