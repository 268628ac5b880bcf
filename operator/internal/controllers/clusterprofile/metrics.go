package clusterprofile

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var (
	readyGauge = prometheus.NewDesc("scalerbinding_cluster_profile_ready",
		"Whether the ClusterScalerProfile is Ready, with the reason.", []string{"name", "reason"}, nil)
	matchedGauge = prometheus.NewDesc("scalerbinding_cluster_profile_matched_clusters",
		"How many Clusters the ClusterScalerProfile selects.", []string{"name"}, nil)
	stageGauge = prometheus.NewDesc("scalerbinding_rollout_clusters",
		"How many clusters of a rollout's stage are in each state.", []string{"name", "stage", "state"}, nil)
)

// collector reads the cache at each scrape, so that no series outlives its profile. Each shard's leader has them all.
type collector struct {
	reader  client.Reader
	elected <-chan struct{}
}

func (collector) Describe(to chan<- *prometheus.Desc) {
	for _, gauge := range []*prometheus.Desc{readyGauge, matchedGauge, stageGauge} {
		to <- gauge
	}
}

func (c collector) Collect(to chan<- prometheus.Metric) {
	select {
	case <-c.elected:
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var profiles v1alpha1.ClusterScalerProfileList
	if err := c.reader.List(ctx, &profiles, client.UnsafeDisableDeepCopy); err != nil {
		to <- prometheus.NewInvalidMetric(readyGauge, err)
		return
	}
	for i := range profiles.Items {
		collect(to, &profiles.Items[i])
	}
}

func collect(to chan<- prometheus.Metric, p *v1alpha1.ClusterScalerProfile) {
	send := func(gauge *prometheus.Desc, value int32, labels ...string) {
		to <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(value),
			append([]string{p.Name}, labels...)...)
	}
	ready := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready == nil:
		return
	case ready.Status == metav1.ConditionTrue:
		send(readyGauge, 1, ready.Reason)
	default:
		send(readyGauge, 0, ready.Reason)
	}
	if send(matchedGauge, p.Status.MatchedClusters); p.Status.Rollout == nil {
		return
	}
	for _, stage := range p.Status.Rollout.Stages {
		for state, count := range map[v1alpha1.RolloutState]int32{
			v1alpha1.RolloutWaiting: stage.Waiting, v1alpha1.RolloutUpdating: stage.Updating,
			v1alpha1.RolloutSoaking: stage.Soaking, v1alpha1.RolloutUpdated: stage.Updated,
			v1alpha1.RolloutFailed: stage.Failed, v1alpha1.RolloutPassedOver: stage.PassedOver,
		} {
			send(stageGauge, count, stage.Name, string(state))
		}
	}
}
