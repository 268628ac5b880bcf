package bindingset

import (
	"encoding/json"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// edit puts YAML over an object.
func edit(object any, text string) {
	GinkgoHelper()
	Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), object)).To(Succeed())
}

func newSet(name string, age time.Duration) v1alpha1.ScalerBindingSet {
	set := v1alpha1.ScalerBindingSet{ObjectMeta: metav1.ObjectMeta{
		Name: name, UID: types.UID(name), Generation: 1, CreationTimestamp: metav1.NewTime(epoch.Add(-age)),
	}}
	edit(&set.Spec, `clusterSelector: {matchLabels: {env: prod}}, poolSelector: {matchLabels: {autoscale: "true"}},
		unmatchedPolicy: Keep,
		template: {spec: {scaler: cluster-autoscaler, minReplicas: 0, maxReplicas: 20, deletionPolicy: Release}}`)
	return set
}

// world is one pool that one set selects, with an API server that does as it is told.
type world struct {
	Facts
	events   []string
	outcomes map[string]Outcome
}

func newWorld() *world {
	machinePool, cluster := &clusterv1.MachinePool{}, &clusterv1.Cluster{}
	edit(machinePool, `metadata: {namespace: prod, name: web, uid: pool, labels: {autoscale: "true"}, annotations: {}},
		spec: {clusterName: c}`)
	edit(cluster, "metadata: {namespace: prod, name: c, labels: {env: prod}}")
	return &world{Facts: Facts{
		Sets: []v1alpha1.ScalerBindingSet{newSet("workers", 0)}, Pool: pool.From(machinePool), Cluster: cluster,
	}}
}

// bound is a world whose binding holds the pool and is Ready.
func bound() *world {
	w := newWorld()
	Expect(w.settle()).To(Equal([]string{"create"}))
	w.binding().Finalizers = []string{v1alpha1.Finalizer}
	w.claim(w.binding().Name)
	edit(&w.binding().Status, `conditions: [{type: Ready, status: "True"}]`)
	return w
}

func (w *world) set() *v1alpha1.ScalerBindingSet  { return &w.Sets[0] }
func (w *world) binding() *v1alpha1.ScalerBinding { return &w.Bindings[0] }
func (w *world) outcome() Outcome                 { return w.outcomes["workers"] }
func (w *world) template(text string)             { edit(&w.set().Spec.Template.Spec, text) }
func (w *world) annotate(key, value string)       { w.Pool.GetAnnotations()[key] = value }
func (w *world) claim(binding string) {
	w.annotate(v1alpha1.ClaimAnnotation, `{"binding":"`+binding+`"}`)
}
func (w *world) unlabel()   { delete(w.Pool.GetLabels(), "autoscale") }
func (w *world) deleteSet() { w.set().DeletionTimestamp = new(metav1.NewTime(epoch)) }

// write adds a binding as someone would write it.
func (w *world) write(status string) {
	var written v1alpha1.ScalerBinding
	edit(&written, "metadata: {name: mine}, spec: {poolRef: {kind: MachinePool, name: web}}, status: {"+status+"}")
	w.Bindings = append(w.Bindings, written)
}

// settle makes each write, through JSON as a client would, and names them.
func (w *world) settle() (writes []string) {
	GinkgoHelper()
	for {
		Expect(len(writes)).To(BeNumerically("<", 5), "the writes do not end")
		before := suite.Must(json.Marshal([]any{w.Sets, w.Bindings}))
		d := Decide(&w.Facts)
		Expect(json.Marshal([]any{w.Sets, w.Bindings})).To(MatchJSON(before), "the facts were changed")
		if w.outcomes = d.Outcomes; d.Write == nil {
			return writes
		}
		verb := "create"
		if old := d.Write.Before; old != nil {
			name := old.Name
			w.Bindings = slices.DeleteFunc(w.Bindings, func(b v1alpha1.ScalerBinding) bool { return b.Name == name })
			verb = "patch"
		}
		if d.Write.After == nil {
			verb = "delete"
		} else {
			var stored v1alpha1.ScalerBinding
			Expect(json.Unmarshal(suite.Must(json.Marshal(d.Write.After)), &stored)).To(Succeed())
			w.Bindings = slices.Insert(w.Bindings, 0, stored)
		}
		if writes = append(writes, verb); d.Write.Event.Reason != "" {
			w.events = append(w.events, d.Write.Event.Reason)
		}
	}
}
