package escalator

import (
	"cmp"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var image = scalers.Image{
	Variable: scalers.RelatedImagePrefix + "ESCALATOR", Reference: "ghcr.io/atlassian/escalator:v1.16.2",
}

// nodeGroup is an entry of escalator's configuration. The CRD's rules have the same defaults as nodeGroupOf.
type nodeGroup struct {
	Name       string              `json:"name"`
	LabelKey   v1alpha1.LabelKey   `json:"label_key"`
	LabelValue v1alpha1.LabelValue `json:"label_value"`
	CloudName  string              `json:"cloud_provider_group_name"`
	// With both at 0, escalator reads the group's limits on every scan.
	MinNodes            int32              `json:"min_nodes"`
	MaxNodes            int32              `json:"max_nodes"`
	TaintLowerThreshold int32              `json:"taint_lower_capacity_threshold_percent"`
	TaintUpperThreshold int32              `json:"taint_upper_capacity_threshold_percent"`
	ScaleUpThreshold    int32              `json:"scale_up_threshold_percent"`
	SlowRemovalRate     int32              `json:"slow_node_removal_rate"`
	FastRemovalRate     int32              `json:"fast_node_removal_rate"`
	SoftGracePeriod     v1alpha1.Duration  `json:"soft_delete_grace_period"`
	HardGracePeriod     v1alpha1.Duration  `json:"hard_delete_grace_period"`
	CoolDownPeriod      v1alpha1.Duration  `json:"scale_up_cool_down_period"`
	TaintEffect         corev1.TaintEffect `json:"taint_effect"`
	ScaleOnStarve       bool               `json:"scale_on_starve"`
}

func nodeGroupOf(pool *scalers.Pool) nodeGroup {
	options := pool.Escalator
	return nodeGroup{
		// The prefix keeps clear of the name "default", which escalator gives a meaning of its own.
		Name:     "binding/" + pool.Binding,
		LabelKey: options.NodeLabel.Key, LabelValue: options.NodeLabel.Value, CloudName: pool.Group.Name,
		TaintLowerThreshold: ptr.Deref(options.TaintLowerThreshold, 10),
		TaintUpperThreshold: ptr.Deref(options.TaintUpperThreshold, 40),
		ScaleUpThreshold:    ptr.Deref(options.ScaleUpThreshold, 70),
		SlowRemovalRate:     ptr.Deref(options.SlowNodeRemovalRate, 2),
		FastRemovalRate:     ptr.Deref(options.FastNodeRemovalRate, 5),
		SoftGracePeriod:     cmp.Or(options.SoftDeleteGracePeriod, "1m"),
		HardGracePeriod:     cmp.Or(options.HardDeleteGracePeriod, "10m"),
		CoolDownPeriod:      cmp.Or(options.ScaleUpCoolDownPeriod, "2m"),
		TaintEffect:         corev1.TaintEffectNoSchedule,
		ScaleOnStarve:       options.ScaleOnStarve,
	}
}

// Render implements scalers.Scaler.
func (Scaler) Render(release scalers.Release) (scalers.Rendering, error) {
	var config struct {
		NodeGroups []nodeGroup `json:"node_groups"`
	}
	for i := range release.Pools {
		if pool := &release.Pools[i]; pool.Escalator != nil && pool.Escalator.NodeLabel != nil {
			config.NodeGroups = append(config.NodeGroups, nodeGroupOf(pool))
		}
	}
	file, err := json.MarshalIndent(config, "", "  ")
	if err != nil {
		return scalers.Rendering{}, fmt.Errorf("encoding escalator's node groups: %w", err)
	}

	profile := release.Profile.Escalator
	args := []string{
		"--nodegroups=/etc/escalator/nodegroups.json", "--scaninterval=" + string(cmp.Or(profile.ScanInterval, "1m")),
		"--leader-elect", "--leader-elect-config-namespace=" + release.Namespace, "--leader-elect-config-name=" + leaseName,
	}
	if release.Kubeconfig != nil {
		args = append(args, "--kubeconfig="+release.Kubeconfig.Path())
	}
	requests := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse("128Mi"),
	}
	return scalers.Rendering{Values: scalers.Values{
		Runtime: release.Runtime(profile.Container, image, requests),
		Args:    args,
		Env:     append(scalers.AWSEnv(release.Pools[0].Group), scalers.PodField("POD_NAME", "metadata.name")),
		Config:  string(file),
	}}, nil
}
