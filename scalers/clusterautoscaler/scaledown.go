package clusterautoscaler

import (
	"slices"
	"strconv"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const optionPrefix = "cluster.x-k8s.io/autoscaling-options-"

// noScaleDown puts both thresholds under any utilization, so that no node is ever a candidate. With 0, newer releases
// remove an empty node. With a long unneeded time, idle nodes are tainted.
var noScaleDown = func() map[scalers.Cloud][]scalers.Tag {
	all := map[scalers.Cloud][]scalers.Tag{}
	for _, name := range []string{"scaledownutilizationthreshold", "scaledowngpuutilizationthreshold"} {
		for cloud, key := range map[scalers.Cloud]string{
			scalers.AWS:        tagKey(scalers.AWS, "autoscaling-options", name),
			scalers.Azure:      tagKey(scalers.Azure, "autoscaling-options", name),
			scalers.ClusterAPI: optionPrefix + name,
		} {
			all[cloud] = append(all[cloud], scalers.Tag{Key: key, Value: "-1", Need: scalers.Asked})
		}
	}
	return all
}()

// scaleDownSwitch implements scalers.ScaleDownSwitch.
type scaleDownSwitch struct{}

func (scaleDownSwitch) Options(cloud scalers.Cloud) []scalers.Tag { return noScaleDown[cloud] }

func (scaleDownSwitch) Disables(value string) bool {
	if value == "" {
		return false // Spares most reconciles the error.
	}
	threshold, err := strconv.ParseFloat(value, 64)
	return err == nil && threshold < 0
}

func (scaleDownSwitch) ReadsOptions(cloud scalers.Cloud, deployed, image string) bool {
	if cloud != scalers.ClusterAPI {
		return true
	}
	v, known := parseVersion(deployed)
	running := buildIn(image, 0)
	return (!known || v.has(annotatedOptions)) && (running.guessed || running.has(annotatedOptions))
}

func (scaleDownSwitch) DisablingArg(profile *v1alpha1.ScalerProfileSpec) string {
	for _, arg := range slices.Backward(profile.ClusterAutoscaler.ExtraArgs) {
		if name, value, _ := strings.Cut(arg, "="); name == "--scale-down-enabled" {
			if on, err := strconv.ParseBool(value); err == nil && !on {
				return arg
			}
			break
		}
	}
	return ""
}
