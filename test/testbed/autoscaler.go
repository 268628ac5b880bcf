package testbed

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
)

// nodeGroup is a group as one of cluster-autoscaler's providers sees it.
type nodeGroup struct {
	name, minimum, maximum string
	size                   int32
	template               *corev1.Node
	resize                 func(size int32) error
}

// autoscale writes the status document, keeps each group's minimum, and wakes an empty group that fits a pending pod.
func (s *standIn) autoscale(ctx context.Context) error {
	if err := s.renewLease(ctx, s.pod.flags("namespace")[0], "cluster-autoscaler"); err != nil {
		return err
	}
	var pods corev1.PodList
	if err := s.workload.List(ctx, &pods); err != nil {
		return err
	}
	groups, err := s.discover(ctx)
	if err != nil {
		return err
	}
	document := fmt.Sprintf(
		"autoscalerStatus: Running\ntime: %s\nclusterWide: {health: {status: Healthy}}\nnodeGroups:\n", time.Now().UTC())
	for _, group := range append(groups, s.configured(ctx)...) {
		minimum, _ := strconv.ParseInt(group.minimum, 10, 32)
		target := max(group.size, int32(minimum))
		if target == 0 && slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool {
			return unschedulable(&pod) && nodetemplate.Fits(&pod, group.template)
		}) {
			target = 1
		}
		scaleUp := "{status: NoActivity}"
		s.kubelet.with(func() {
			if message := s.kubelet.backoffs[group.name]; message != "" {
				scaleUp = fmt.Sprintf(
					"{status: Backoff, backoffInfo: {errorCode: placeholder-cannot-be-fulfilled, errorMessage: %q}}", message)
				target = group.size
			}
		})
		if target != group.size {
			if err := group.resize(target); err != nil {
				return err
			}
		}
		document += fmt.Sprintf(
			"- {name: %q, health: {status: Healthy, cloudProviderTarget: %d, minSize: %s, maxSize: %s}, scaleUp: %s}\n",
			group.name, target, group.minimum, group.maximum, scaleUp)
	}

	status := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.pod.flags("namespace")[0], Name: "cluster-autoscaler-status"},
	}
	_, err = controllerutil.CreateOrUpdate(ctx, s.workload, status, func() error {
		status.Data = map[string]string{"status": document}
		return nil
	})
	return err
}

// configured returns the groups in --nodes that exist.
func (s *standIn) configured(ctx context.Context) (groups []nodeGroup) {
	bed := s.kubelet.cluster.bed
	for _, nodes := range s.pod.flags("nodes") {
		parts := strings.SplitN(nodes, ":", 3)
		group := nodeGroup{name: parts[2], minimum: parts[0], maximum: parts[1]}
		if resourceGroup := s.getenv("ARM_RESOURCE_GROUP"); resourceGroup != "" {
			bed.Azure().With(resourceGroup, group.name, func(set *azureserver.ScaleSet) {
				group.size, group.template = int32(set.Capacity), nodetemplate.FromAzureTags(set.Tags)
			})
			group.resize = func(size int32) error {
				bed.Azure().With(resourceGroup, group.name, func(set *azureserver.ScaleSet) { set.Capacity = int64(size) })
				return nil
			}
		} else if found, err := bed.AWS.Group(ctx, group.name); err == nil {
			group.size, group.template = found.Desired, nodetemplate.FromAWSTags(found.Tags)
			group.resize = func(size int32) error { return bed.AWS.Resize(ctx, group.name, size) }
		} else {
			continue
		}
		groups = append(groups, group)
	}
	return groups
}

// discover finds pools as the clusterapi provider does, with its ServiceAccount's rights.
func (s *standIn) discover(ctx context.Context) (groups []nodeGroup, err error) {
	for _, rule := range s.pod.flags("node-group-auto-discovery") {
		labels := client.MatchingLabels{}
		for pair := range strings.SplitSeq(strings.TrimPrefix(rule, "clusterapi:"), ",") {
			key, value, _ := strings.Cut(pair, "=")
			labels[key] = value
		}
		namespace := labels["namespace"]
		delete(labels, "namespace")
		delete(labels, "clusterName")
		for _, kind := range []string{"MachinePool", "MachineDeployment", "MachineSet", "Machine"} {
			var pools unstructured.UnstructuredList
			pools.SetGroupVersionKind(clusterv1.GroupVersion.WithKind(kind + "List"))
			if err := s.own.List(ctx, &pools, client.InNamespace(namespace), labels); err != nil {
				return nil, err
			}
			for _, pool := range pools.Items {
				if kind == "MachineSet" || kind == "Machine" {
					break // They are no groups, but the real provider does not start unless it may list them.
				}
				replicas, _, _ := unstructured.NestedInt64(pool.Object, "spec", "replicas")
				groups = append(groups, nodeGroup{
					name:    kind + "/" + namespace + "/" + pool.GetName(),
					minimum: pool.GetAnnotations()[clusterv1.AutoscalerMinSizeAnnotation],
					maximum: pool.GetAnnotations()[clusterv1.AutoscalerMaxSizeAnnotation], size: int32(replicas),
					template: nodetemplate.FromAnnotations(pool.GetAnnotations()),
					resize: func(size int32) error {
						return s.own.SubResource("scale").
							Patch(ctx, &pool, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, size)))
					},
				})
			}
		}
	}
	return groups, nil
}
