package clusterautoscaler

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const priorityConfigMap = "cluster-autoscaler-priority-expander"

// Render implements scalers.Scaler.
func (Scaler) Render(release scalers.Release) (scalers.Rendering, error) {
	container := release.Profile.ClusterAutoscaler.Container
	image, err := defaultImage(release.Minor, container.Image)
	if err != nil {
		return scalers.Rendering{}, err
	}
	// No memory limit: use grows with the cluster, and an autoscaler that is killed for it scales nothing.
	requests := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("300Mi"),
	}
	rendering := scalers.Rendering{Values: scalers.Values{
		Runtime: release.Runtime(container, image, requests),
		Args:    args(&release), RoleNamespace: release.RoleNamespace,
	}}
	if err := configureProvider(&release, &rendering.Values); err != nil {
		return rendering, err
	}
	if prioritized(release.Pools) {
		rendering.ConfigMaps = map[string]map[string]string{priorityConfigMap: {"priorities": priorities(release.Pools)}}
	}
	return rendering, nil
}

func args(release *scalers.Release) []string {
	profile := &release.Profile.ClusterAutoscaler
	var all []string
	add := func(flag, value string) {
		if value != "" {
			all = append(all, "--"+flag+"="+value)
		}
	}

	add("cloud-provider", string(release.Pools[0].Group.Cloud))
	add("namespace", release.Namespace)
	if release.Kubeconfig != nil {
		add("kubeconfig", release.Kubeconfig.Path())
	}
	// Cluster API's bootstrap providers add this one without writing it in any config.
	startupTaints := sets.New("node.cluster.x-k8s.io/uninitialized")
	for _, pool := range release.Pools {
		startupTaints.Insert(pool.StartupTaints...)
	}
	for _, key := range profile.StartupTaints {
		startupTaints.Insert(string(key))
	}
	for _, key := range sets.List(startupTaints) {
		add("startup-taint", key)
	}
	add("enforce-node-group-min-size", "true")
	// The default differs by version. With it on, a cordon beside the deletion taint is known to be the autoscaler's.
	add("cordon-node-before-terminating", "true")

	running, expander := buildOf(release), string(profile.Expander)
	if expander == "" || !running.hasExpander(expander) {
		expander = defaultExpander
	}
	if prioritized(release.Pools) {
		expander = "priority," + expander
	}
	add("expander", expander)
	add("scan-interval", string(profile.ScanInterval))
	add("scale-down-unneeded-time", string(profile.ScaleDownUnneededTime))
	add("scale-down-delay-after-add", string(profile.ScaleDownDelayAfterAdd))
	add("scale-down-utilization-threshold", fraction(profile.ScaleDownUtilizationThreshold))
	add("max-node-provision-time", string(profile.MaxNodeProvisionTime))
	add("balance-similar-node-groups", boolean(profile.BalanceSimilarNodeGroups))
	add("skip-nodes-with-local-storage", boolean(profile.SkipNodesWithLocalStorage))
	add("skip-nodes-with-system-pods", boolean(profile.SkipNodesWithSystemPods))

	for _, arg := range profile.ExtraArgs {
		if _, exits := running.judge(arg); !exits {
			all = append(all, arg)
		}
	}
	for i := range all {
		all[i] = scalers.Literal(all[i])
	}
	return all
}

func prioritized(pools []scalers.Pool) bool {
	return slices.ContainsFunc(pools, func(pool scalers.Pool) bool { return pool.Priority != nil })
}

// priorities lists every pool, since the expander passes over one that it finds nowhere.
func priorities(pools []scalers.Pool) string {
	patterns := map[int32][]string{}
	for _, pool := range pools {
		priority := ptr.Deref(pool.Priority, 0)
		patterns[priority] = append(patterns[priority], strconv.Quote("^"+regexp.QuoteMeta(pool.Group.Name)+"$"))
	}
	// Written by hand because the keys must be YAML integers, which a JSON-based encoder would quote.
	var document strings.Builder
	for _, priority := range slices.Sorted(maps.Keys(patterns)) {
		fmt.Fprintf(&document, "%d: [%s]\n", priority, strings.Join(patterns[priority], ", "))
	}
	return document.String()
}

// optionFields returns the options that a binding sets for its pool, by the names of their fields.
func optionFields(set *v1alpha1.ClusterAutoscalerOptions) map[string]string {
	if set == nil {
		return nil
	}
	all := map[string]string{
		"scaleDownUnneededTime":            string(set.ScaleDownUnneededTime),
		"scaleDownUnreadyTime":             string(set.ScaleDownUnreadyTime),
		"maxNodeProvisionTime":             string(set.MaxNodeProvisionTime),
		"scaleDownUtilizationThreshold":    fraction(set.ScaleDownUtilizationThreshold),
		"scaleDownGPUUtilizationThreshold": fraction(set.ScaleDownGPUUtilizationThreshold),
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	return all
}

// options returns them under the names that tags and annotations give them.
func options(set *v1alpha1.ClusterAutoscalerOptions) map[string]string {
	all := map[string]string{}
	for field, value := range optionFields(set) {
		all[strings.ToLower(field)] = value
	}
	return all
}

func fraction(percent *int32) string {
	if percent == nil {
		return ""
	}
	return strconv.FormatFloat(float64(*percent)/100, 'f', -1, 64)
}

func boolean(value *bool) string {
	if value == nil {
		return ""
	}
	return strconv.FormatBool(*value)
}
