package clusterautoscaler

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/scalers"
)

// flagValues returns each value that a container gives a flag, after an equals sign or as the next word.
func flagValues(container *corev1.Container, name string) (values []string) {
	// A shell may be given the whole command line as one argument.
	words := strings.Fields(strings.Join(slices.Concat(container.Command, container.Args), " "))
	for i, word := range words {
		if value, found := strings.CutPrefix(word, "--"+name+"="); found {
			values = append(values, value)
		} else if word == "--"+name && i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}

// boundsIn reads back what configureProvider wrote. In ClusterAPI mode there is nothing, since the pools hold the
// bounds.
func boundsIn(pod *corev1.PodSpec) map[string]scalers.Bounds {
	all := map[string]scalers.Bounds{}
	for i := range pod.Containers {
		for _, arg := range pod.Containers[i].Args {
			var bounds scalers.Bounds
			if _, err := fmt.Sscanf(arg, "--nodes=%d:%d:", &bounds.Min, &bounds.Max); err == nil {
				all[strings.ReplaceAll(strings.SplitN(arg, ":", 3)[2], "$$", "$")] = bounds
			}
		}
	}
	return all
}

// discoversOthersOnly reports an autoscaler whose every rule selects some other Cluster, as in a management cluster
// that is its own workload cluster.
func discoversOthersOnly(container *corev1.Container, cluster types.NamespacedName) bool {
	rules := flagValues(container, "node-group-auto-discovery")
	return len(rules) > 0 && !slices.ContainsFunc(rules, func(rule string) bool { return maySelect(rule, cluster) })
}

func maySelect(rule string, cluster types.NamespacedName) bool {
	pairs, found := strings.CutPrefix(strings.Trim(rule, `"'`), "clusterapi:")
	ours := map[string]string{
		"namespace": cluster.Namespace, "clusterName": cluster.Name, "cluster.x-k8s.io/cluster-name": cluster.Name,
	}
	for pair := range strings.SplitSeq(pairs, ",") {
		// A variable could stand for anything.
		if key, value, _ := strings.Cut(pair, "="); found && ours[key] != "" && value != "" && value != ours[key] &&
			!strings.Contains(value, "$") {
			return false
		}
	}
	return true
}
