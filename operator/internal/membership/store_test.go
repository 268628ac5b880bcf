package membership

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "membership") }

var _ = Describe("The store", func() {
	key := Key{Cluster: types.NamespacedName{Namespace: "prod", Name: "c"}, Scaler: "s"}
	web := types.NamespacedName{Namespace: "prod", Name: "web"}
	var store *Store
	var submitted []Key
	var resized []bool
	BeforeEach(func() {
		submitted, resized = nil, nil
		store = NewStore(Events{
			Submitted: func(key Key, _ Request) { submitted = append(submitted, key) },
			Answered: func(binding types.NamespacedName, urgent bool) {
				Expect(binding).To(Equal(web))
				resized = append(resized, urgent)
			},
		})
	})
	latest := func(key Key) Submission { return store.Snapshot(key).Submissions["web"] }

	It("guard 9: never passes off the result of one request as that of a later one", Label("guard"), func() {
		early := store.Submit(key, "web", Leave{})
		Expect(store.Status(key, "web").Result).To(BeNil())
		store.Submit(key, "web", Join{})
		late := store.Submit(key, "web", Leave{})
		store.Answer(key, "web", early, Result{})
		Expect(store.Status(key, "web").Result).To(BeNil())

		store.Answer(key, "web", late, Result{})
		Expect(store.Status(key, "web").Result).NotTo(BeNil())
		store.Submit(key, "web", Join{})
		Expect(store.Status(key, "web").Result).To(BeNil())
	})

	It("guard 9: gives a new binding nothing of an old one with its name", Label("guard"), func() {
		old := store.Submit(key, "web", Leave{})
		store.Answer(key, "web", old, Result{})
		store.Withdraw(web)
		Expect(store.Status(key, "web")).To(BeZero())
		final := latest(key).Revision

		Expect(store.Submit(key, "web", Leave{})).NotTo(BeElementOf(old, final))
		store.Discard(key, []Revision{final})
		Expect(store.Status(key, "web")).To(Equal(Status{Request: Leave{}, Submitted: true}))
	})

	It("keeps the revision and the result of an equal request, and wakes nobody", func() {
		revision := store.Submit(key, "web", Join{Max: new(int32(3))})
		for range 2 {
			store.Answer(key, "web", revision, Result{Known: true})
			Expect(store.Submit(key, "web", Join{Max: new(int32(3))})).To(Equal(revision))
		}
		Expect(store.Status(key, "web").Result).To(Equal(&Result{Known: true}))
		Expect(submitted).To(HaveLen(1))
		Expect(resized).To(HaveLen(1))
	})

	It("takes a binding out of one release when it turns to another", func() {
		other := Key{Cluster: key.Cluster, Scaler: "other"}
		store.Submit(key, "web", Join{})
		store.Submit(other, "web", Check{})
		Expect(latest(key)).To(And(HaveField("Request", Leave{}), HaveField("Final", true)))
		Expect(submitted).To(Equal([]Key{key, key, other}))
		Expect(store.Bindings(key)).To(BeEmpty())
		Expect(store.Bindings(other)).To(ConsistOf(web))
		Expect(store.Keys(func(found Key) bool { return found != key })).To(ConsistOf(other))
	})

	DescribeTable("keeps the last word of a binding that is gone, until it is discarded",
		func(finish func(*Store, types.NamespacedName), expected Request) {
			finish(store, web)
			Expect(submitted).To(BeEmpty(), "unless it has never asked for anything")
			store.Discard(key, []Revision{store.Submit(key, "web", Join{})})
			finish(store, web)
			store.Withdraw(web)
			Expect(latest(key)).To(And(HaveField("Request", expected), HaveField("Final", true)))
			store.Discard(key, []Revision{latest(key).Revision})
			Expect(store.Keys(func(Key) bool { return true })).To(BeEmpty())
		},
		Entry("withdrawn", (*Store).Withdraw, Leave{}),
		Entry("detached", (*Store).Detach, Detach{}),
	)

	It("says when a scaler has set a new target", func() {
		revision := store.Submit(key, "web", Join{})
		for _, health := range []scalers.PoolHealth{
			{Target: new(int32(1))}, {Target: new(int32(1)), NoNodes: true}, {Target: new(int32(2))},
		} {
			store.Answer(key, "web", revision, Result{Health: health})
		}
		Expect(resized).To(Equal([]bool{false, false, true}))
	})

	It("tells the bindings when what is deployed changes", func() {
		store.Submit(key, "web", Join{})
		Expect(store.Status(key, "web").Deployed.Entry("web")).To(BeNil())
		for range 2 {
			store.SetDeployed(key, &Deployed{Pools: []scalers.Pool{{Binding: "gpu"}, {Binding: "web", Max: 3}}})
		}
		Expect(resized).To(HaveLen(1))
		Expect(store.Status(key, "web").Deployed.Entry("web")).To(HaveField("Max", int32(3)))
	})

	It("does not change a snapshot that it has given out", func() {
		store.Submit(key, "web", Join{})
		before := store.Snapshot(key)
		store.Submit(key, "web", Leave{})
		Expect(before.Submissions["web"].Request).To(Equal(Join{}))
	})
})

var _ = It("A key is read back from its labels, and selects all of a cluster's releases if it has no scaler", func() {
	key := Key{Cluster: types.NamespacedName{Namespace: "prod", Name: "c"}, Scaler: "s"}
	Expect(KeyOf(key.Labels())).To(Equal(key))
	Expect(Key{Cluster: key.Cluster}.Labels()).NotTo(HaveKey(v1alpha1.ScalerLabel))
})
