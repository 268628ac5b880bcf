package clusterautoscaler

import (
	"cmp"
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	statusConfigMap = "cluster-autoscaler-status"
	statusTime      = "2006-01-02 15:04:05.999999999 -0700 MST"
	// A group takes about 700 bytes, so this holds more groups than the autoscaler can serve.
	maxStatusBytes = 512 << 10
	// The status is stale after three missed loops and this much, which covers a slow loop and clock skew.
	staleSlack = 90 * time.Second
)

type status struct {
	Time             string        `json:"time"`
	AutoscalerStatus string        `json:"autoscalerStatus"`
	Message          string        `json:"message"`
	NodeGroups       []groupStatus `json:"nodeGroups"`
}

type groupStatus struct {
	Name   string `json:"name"`
	Health struct {
		CloudProviderTarget *int32 `json:"cloudProviderTarget"`
	} `json:"health"`
	ScaleUp struct {
		Status      string `json:"status"`
		BackoffInfo struct {
			ErrorCode    string `json:"errorCode"`
			ErrorMessage string `json:"errorMessage"`
		} `json:"backoffInfo"`
	} `json:"scaleUp"`
}

// Attend implements scalers.Scaler. A pod that is Ready proves nothing: only the status document shows a loop.
func (Scaler) Attend(_ context.Context, release scalers.Release, heartbeat client.Object, now time.Time) scalers.Health {
	document, trouble := readStatus(&release, heartbeat, now)
	if trouble != nil {
		return scalers.Health{Problem: trouble}
	}
	groups := make(map[string]*groupStatus, len(document.NodeGroups))
	for i := range document.NodeGroups {
		groups[document.NodeGroups[i].Name] = &document.NodeGroups[i]
	}
	health := scalers.Health{Pools: map[string]scalers.PoolHealth{}}
	for _, pool := range release.Pools {
		if group, found := groups[pool.Group.Name]; found {
			health.Pools[pool.Binding] = scalers.PoolHealth{Target: group.Health.CloudProviderTarget, Notice: backoff(group)}
		}
	}
	return health
}

func readStatus(release *scalers.Release, heartbeat client.Object, now time.Time) (*status, *problem.Problem) {
	name := release.Namespace + "/" + statusConfigMap
	configMap, exists := heartbeat.(*corev1.ConfigMap)
	if !exists {
		return nil, problem.New(v1alpha1.ReasonScalerStarting,
			"cluster-autoscaler has not written ConfigMap %s yet; if this lasts, read its pod's log", name)
	}
	text := configMap.Data["status"]
	if len(text) > maxStatusBytes {
		return nil, problem.New(v1alpha1.ReasonScalerStale,
			"ConfigMap %s is over the limit of %d KiB; find what else writes to it", name, maxStatusBytes>>10)
	}
	var document status
	parseErr := yaml.Unmarshal([]byte(text), &document)
	written, timeErr := time.Parse(statusTime, document.Time)
	staleAfter := staleSlack + 3*release.Profile.ClusterAutoscaler.ScanInterval.Or(10*time.Second)
	switch {
	case parseErr != nil || timeErr != nil:
		return nil, problem.New(v1alpha1.ReasonScalerStale,
			"ConfigMap %s is not in the format of cluster-autoscaler 1.%d or later; check the profile's image", name, oldestMinor)
	case now.Sub(written).Abs() > staleAfter:
		return nil, problem.New(v1alpha1.ReasonScalerStale,
			"cluster-autoscaler has not updated ConfigMap %s for more than %s; read its pod's log, and check its node's clock", name, staleAfter)
	case document.AutoscalerStatus != "Running":
		return nil, problem.New(v1alpha1.ReasonScalerStarting,
			"cluster-autoscaler is not looping yet (%.300s); if this lasts, read its pod's log",
			cmp.Or(document.Message, document.AutoscalerStatus))
	}
	return &document, nil
}

func backoff(group *groupStatus) *problem.Problem {
	if group.ScaleUp.Status != "Backoff" {
		return nil
	}
	info := group.ScaleUp.BackoffInfo
	cause := cmp.Or(strings.Trim(info.ErrorCode+": "+info.ErrorMessage, ": "), "it gives no cause")
	return problem.New(v1alpha1.ReasonBackingOff, "cluster-autoscaler could not grow %s and will try again: %.600s", group.Name, cause)
}
