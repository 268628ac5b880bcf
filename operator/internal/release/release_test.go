package release

import (
	"encoding/json"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("The board", func() {
	It("never passes off the answer to one request as the answer to a later one", func() {
		board, key := NewBoard(func(Key, queue.Priority) {}, func(types.NamespacedName, queue.Priority) {}), Key{Scaler: "s"}
		Expect(board.Post(key, "web", Request{Intent: Leave})).To(BeNil())
		early := board.read(key)
		board.Post(key, "web", Request{Intent: Join})
		board.Post(key, "web", Request{Intent: Leave})
		board.answer(key, "web", early.posts["web"], Answer{})
		Expect(board.Post(key, "web", Request{Intent: Leave})).To(BeNil())

		board.answer(key, "web", board.read(key).posts["web"], Answer{})
		Expect(board.Post(key, "web", Request{Intent: Leave})).NotTo(BeNil())
	})
})

var _ = Describe("A release", func() {
	asks := func(profile string, age int) Request {
		return Request{Intent: Join, Profile: profile, ProfileRequired: true, Created: time.Unix(int64(-age), 0)}
	}

	DescribeTable("takes its profile", func(deployed string, all requests, expected string) {
		var current *record
		if deployed != "" {
			current = &record{settings: settings{ProfileName: deployed}}
		}
		Expect(chooseProfile(all, current, func(name string) bool { return name != "typo" })).To(Equal(expected))
	},
		Entry("from the oldest binding", "", requests{"a": asks("new", 1), "b": asks("old", 2)}, "old"),
		Entry("then by name", "", requests{"a": asks("first", 1), "b": asks("second", 1)}, "first"),
		Entry("but not a missing one", "", requests{"a": asks("typo", 2), "b": asks("real", 1)}, "real"),
		Entry("as deployed while anyone agrees", "kept", requests{"a": asks("other", 2), "b": asks("kept", 1)}, "kept"),
		Entry("or has yet to say", "kept", requests{"a": asks("other", 2), "b": {Intent: Keep, Passive: true}}, "kept"),
		Entry("but not for one that is leaving", "kept", requests{"a": asks("other", 1), "b": {Intent: Leave}}, "other"),
	)

	It("has the pools that join, and the last good place of those in trouble", func() {
		deployed, all := &record{}, requests{"unknown": {Intent: Keep}}
		for name, request := range (requests{
			"joins": {Intent: Join}, "refused": {Intent: Join}, "keeps": {Intent: Keep}, "leaves": {Intent: Leave},
			"unmarked": {Intent: Propose}, "marked": {Intent: Propose, Marked: true},
		}) {
			deployed.Pools = append(deployed.Pools, scalers.Pool{Binding: name, Max: 1})
			request.Pool = scalers.Pool{Binding: name, Max: 2}
			all[name] = request
		}
		Expect(members(all, deployed, map[string]*problem.Problem{"refused": {}}, func(_, _ *scalers.Pool) *problem.Problem { return nil })).To(Equal([]scalers.Pool{
			{Binding: "joins", Max: 2}, {Binding: "keeps", Max: 1}, {Binding: "marked", Max: 1}, {Binding: "refused", Max: 1},
		}))
	})

	It("reads its record in the stored form", func() {
		const stored = `{"pools":[{"binding":"b","name":"p","group":{"cloud":"aws","region":"r","name":"g"},"min":1,"max":2,"startupTaints":["t"],
			"shape":"s","priority":3}],"profileName":"default","profile":{"namespace":"n"},"credentials":"c","minor":34,
			"kubeconfig":{"secret":"k","key":"value"},"kubeconfigDigest":"d"}`
		var decoded record
		Expect(json.Unmarshal([]byte(stored), &decoded)).To(Succeed())
		Expect(json.Marshal(decoded)).To(MatchJSON(stored))
	})

	It("has a name of its own in the management cluster, however long the cluster's", func() {
		name := func(cluster string) string {
			return siteFor(Key{Cluster: types.NamespacedName{Name: cluster}}, scalers.Traits{Release: "cluster-autoscaler"},
				&v1alpha1.ScalerProfileSpec{Placement: v1alpha1.PlacementManagement}, scalers.AWS).name
		}
		long := strings.Repeat("c", 62)
		Expect(name(long + "1")).To(And(HaveLen(53), HavePrefix("ccc"), Not(Equal(name(long+"2")))))
	})
})
