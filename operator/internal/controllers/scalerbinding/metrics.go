package scalerbinding

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
)

var (
	mirrorLag = promauto.With(metrics.Registry).NewHistogram(prometheus.HistogramOpts{
		Name:    "scalerbinding_mirror_lag_seconds",
		Help:    "Time from the first sign of a group's new size until spec.replicas has it.",
		Buckets: []float64{0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300},
	})

	readyGauge     = describe("ready", "Whether the binding is Ready, with the reason.", "reason")
	conditionGauge = describe("condition", "Whether each condition that Ready sums up is true, with the reason.", "type",
		"reason")
	replicasGauge = describe("replicas",
		"The size that the bounds apply to: the pool's, or that of a group of the scaler's own.")
	minGauge            = describe("min_replicas", "The minimum in force.")
	maxGauge            = describe("max_replicas", "The maximum in force.")
	headroomWantedGauge = describe("headroom_wanted_nodes", "How many nodes' worth of room is to be kept free.")
	headroomReadyGauge  = describe("headroom_ready_nodes", "How many nodes' worth of room placeholders hold.")
	scalerGauge         = describe("scaler_info", "Always 1. Its labels say which release serves the binding.", "mode",
		"placement", "release")
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("scalerbinding_"+name, help,
		append([]string{"namespace", "name", "cluster", "scaler"}, labels...), nil)
}

// collector reads the cache at each scrape, so that no series outlives its binding or its reason.
type collector struct{ *Controller }

func (collector) Describe(to chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{
		readyGauge, conditionGauge, replicasGauge, minGauge, maxGauge, scalerGauge,
		headroomWantedGauge, headroomReadyGauge,
	} {
		to <- gauge
	}
}

func (c collector) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var bindings v1alpha1.ScalerBindingList
	if err := c.Client.List(ctx, &bindings, client.UnsafeDisableDeepCopy); err != nil {
		to <- prometheus.NewInvalidMetric(readyGauge, err)
		return
	}
	for i := range bindings.Items {
		// A standby replica, and another shard, has reconciled none of these.
		if state := c.states.find(client.ObjectKeyFromObject(&bindings.Items[i])); state != nil && state.served.Load() {
			collect(to, &bindings.Items[i])
		}
	}
}

func collect(to chan<- prometheus.Metric, b *v1alpha1.ScalerBinding) {
	status := &b.Status
	send := func(gauge *prometheus.Desc, value int32, labels ...string) {
		labels = append([]string{b.Namespace, b.Name, status.Cluster, string(b.Spec.Scaler)}, labels...)
		to <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(value), labels...)
	}
	for _, condition := range status.Conditions {
		var value int32
		if condition.Status == metav1.ConditionTrue {
			value = 1
		}
		if condition.Type == v1alpha1.ConditionReady {
			send(readyGauge, value, condition.Reason)
		} else if slices.Contains(binding.Conditions, condition.Type) {
			send(conditionGauge, value, condition.Type, condition.Reason)
		}
	}
	if scaler := status.Scaler; scaler != nil {
		send(scalerGauge, 1, string(status.Mode), string(scaler.Placement), scaler.Release)
	}
	if room := status.Headroom; room != nil {
		send(headroomWantedGauge, room.Wanted)
		send(headroomReadyGauge, room.Ready)
	}
	size := status.Replicas
	// The bounds are then the linked group's, so the size must be too.
	if status.LinkedGroup != nil {
		size = status.LinkedGroup.Nodes
	}
	for gauge, count := range map[*prometheus.Desc]*int32{
		replicasGauge: size, minGauge: status.MinReplicas, maxGauge: status.MaxReplicas,
	} {
		if count != nil {
			send(gauge, *count)
		}
	}
}
