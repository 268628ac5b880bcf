package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
)

// Search looks for the autoscaler of one Cluster.
type Search struct {
	Cluster    client.ObjectKey
	Management client.Reader
	// Workload is nil if that cluster cannot be reached.
	Workload client.Reader
	// Named is the Deployment that the user means, as NAME or NAMESPACE/NAME. That one need not be running.
	Named string
	// Unseen says where the search could not look.
	Unseen []string
}

func (s *Search) reader(placement v1alpha1.Placement) client.Reader {
	if placement == v1alpha1.PlacementManagement {
		return s.Management
	}
	return s.Workload
}

// Find returns the Cluster's one autoscaler that is not the operator's, or nil if it has none.
func (s *Search) Find(ctx context.Context) (*Autoscaler, error) {
	var found []*Autoscaler
	var names []string
	for _, placement := range []v1alpha1.Placement{v1alpha1.PlacementWorkload, v1alpha1.PlacementManagement} {
		for _, deployment := range s.deployments(ctx, placement) {
			a := from(&deployment, placement)
			// A management cluster may be its own workload cluster.
			if a != nil && s.wants(ctx, a) &&
				!slices.ContainsFunc(found, func(other *Autoscaler) bool { return other.Deployment.UID == deployment.UID }) {
				found, names = append(found, a), append(names, a.String())
			}
		}
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("several autoscalers may serve Cluster %s: %s; pick one with --from NAMESPACE/NAME",
			s.Cluster.Name, strings.Join(names, ", "))
	case len(found) == 1:
		if err := s.complete(ctx, found[0]); err != nil {
			return nil, err
		}
		return found[0], nil
	case s.Named != "":
		return nil, fmt.Errorf("--from %s: neither cluster has a Deployment of that name that runs %s and is not "+
			"the operator's", s.Named, program)
	}
	return nil, nil
}

func (s *Search) deployments(ctx context.Context, placement v1alpha1.Placement) []appsv1.Deployment {
	reader := s.reader(placement)
	if reader == nil {
		return nil
	}
	var list appsv1.DeploymentList
	selector, _ := labels.Parse("!" + v1alpha1.ScalerLabel) // It is a constant.
	notOurs := client.MatchingLabelsSelector{Selector: selector}
	err := reader.List(ctx, &list, notOurs)
	if apierrors.IsForbidden(err) && placement == v1alpha1.PlacementManagement {
		namespace := s.Cluster.Namespace
		if named, _, found := strings.Cut(s.Named, "/"); found {
			namespace = named
		}
		err = reader.List(ctx, &list, notOurs, client.InNamespace(namespace))
	}
	if err != nil {
		s.Unseen = append(s.Unseen, fmt.Sprintf("the %s cluster: %v", strings.ToLower(string(placement)), err))
	}
	return list.Items
}

func (s *Search) wants(ctx context.Context, a *Autoscaler) bool {
	d, own := a.Deployment, func(secret string) bool { return secret == s.Cluster.Name+"-kubeconfig" }
	switch {
	case s.Named != "" && s.Named != d.Name && s.Named != d.Namespace+"/"+d.Name,
		s.Named == "" && ptr.Deref(d.Spec.Replicas, 1) == 0,
		!clusterautoscaler.Scaler{}.Recognizes(a.container, s.Cluster):
		return false
	case a.Placement == v1alpha1.PlacementWorkload:
		// In a management cluster that is its own workload cluster, it may have the kubeconfig of another.
		return s.Named != "" || a.last("kubeconfig") == "" || a.mounts(own) ||
			!a.mounts(func(secret string) bool { return strings.HasSuffix(secret, "-kubeconfig") }) || s.holdsLease(ctx, a)
	case a.last("kubeconfig") == "":
		return false // It scales the management cluster itself.
	}
	return s.Named != "" || d.Namespace == s.Cluster.Namespace && a.mounts(own) || s.holdsLease(ctx, a) ||
		slices.ContainsFunc(a.rules(), func(rule map[string]string) bool {
			return rule["clusterName"] == s.Cluster.Name && cmp.Or(rule["namespace"], d.Namespace) == s.Cluster.Namespace
		})
}

func (a *Autoscaler) mounts(wanted func(secret string) bool) bool {
	return slices.ContainsFunc(a.Deployment.Spec.Template.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.Secret != nil && wanted(volume.Secret.SecretName)
	})
}

// holdsLease reports whether a pod of an autoscaler leads in the workload cluster.
func (s *Search) holdsLease(ctx context.Context, a *Autoscaler) bool {
	var lease coordinationv1.Lease
	if s.Workload == nil || s.Workload.Get(ctx, client.ObjectKey{Namespace: a.namespace(), Name: program}, &lease) != nil {
		return false
	}
	holder := client.ObjectKey{Namespace: a.Deployment.Namespace, Name: ptr.Deref(lease.Spec.HolderIdentity, "")}
	var pod corev1.Pod
	selector, err := metav1.LabelSelectorAsSelector(a.Deployment.Spec.Selector)
	return err == nil && s.reader(a.Placement).Get(ctx, holder, &pod) == nil && selector.Matches(labels.Set(pod.Labels))
}

// complete reads the objects that an autoscaler's settings are in, beside its Deployment.
func (s *Search) complete(ctx context.Context, a *Autoscaler) error {
	if !slices.Contains(clusterautoscaler.Scaler{}.Traits().Clouds, a.Cloud()) {
		return fmt.Errorf("%s has the cloud provider %q, and the operator runs only aws, azure and clusterapi; "+
			"use --ignore-autoscaler for bindings that take nothing from it", a, a.Cloud())
	}
	read := func(reader client.Reader, kind, namespace, name string, into client.Object) {
		err := errors.New("the workload cluster cannot be reached")
		if reader != nil {
			err = reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
		}
		if client.IgnoreNotFound(err) != nil {
			a.note("%s %s/%s cannot be read, so nothing of it is carried over: %v", kind, namespace, name, err)
		}
	}
	beside := func(kind, name string, into client.Object) {
		read(s.reader(a.Placement), kind, a.Deployment.Namespace, name, into)
	}
	a.readEnvironment(beside)
	a.readFlags()
	for _, one := range a.flags {
		if one.unknown && slices.Contains([]string{"", "nodes", "node-group-auto-discovery"}, one.name) {
			return fmt.Errorf("%s may get its pools from a variable that is secret or unknown; "+
				"write those arguments out in the Deployment, or use --ignore-autoscaler", a)
		}
	}

	var account corev1.ServiceAccount
	beside("ServiceAccount", cmp.Or(a.Deployment.Spec.Template.Spec.ServiceAccountName, "default"), &account)
	a.accountAnnotations = account.Annotations

	var priorities, status corev1.ConfigMap
	read(s.Workload, "ConfigMap", a.namespace(), priorityConfigMap, &priorities)
	if a.priorities = priorities.Data["priorities"]; priorities.Name != "" &&
		priorities.Annotations["meta.helm.sh/release-name"] == "" && a.prioritizes() {
		a.note("ConfigMap %s/%s has a name that the operator needs; delete it with the old autoscaler", a.namespace(),
			priorityConfigMap)
	}
	read(s.Workload, "ConfigMap", a.namespace(), cmp.Or(a.last("status-config-map-name"), program+"-status"), &status)
	var report struct{ NodeGroups []struct{ Name string } }
	// Before 1.30 it is not YAML. Only --nodes then tells of groups that are no pools.
	_ = yaml.Unmarshal([]byte(status.Data["status"]), &report)
	for _, group := range report.NodeGroups {
		a.groups = append(a.groups, group.Name)
	}
	return nil
}

// readEnvironment adds the variables that are in other objects. Of a Secret it takes only the keys.
func (a *Autoscaler) readEnvironment(read func(kind, name string, into client.Object)) {
	var all []variable
	for _, source := range a.container.EnvFrom {
		var configMap corev1.ConfigMap
		var secret corev1.Secret
		if source.ConfigMapRef != nil {
			read("ConfigMap", source.ConfigMapRef.Name, &configMap)
		} else if source.SecretRef != nil {
			read("Secret", source.SecretRef.Name, &secret)
		}
		for _, key := range slices.Sorted(maps.Keys(configMap.Data)) {
			all = append(all, variable{name: source.Prefix + key, value: configMap.Data[key], known: true})
		}
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			all = append(all, variable{name: source.Prefix + key})
		}
	}
	inline := a.env
	a.env = all
	for i, given := range a.container.Env {
		one := inline[i]
		if source := given.ValueFrom; source == nil {
			one.value, one.known = a.expand(given.Value, false)
		} else if ref := source.ConfigMapKeyRef; ref != nil {
			var configMap corev1.ConfigMap
			read("ConfigMap", ref.Name, &configMap)
			one.value, one.known = configMap.Data[ref.Key]
		}
		a.env = append(slices.DeleteFunc(a.env, func(other variable) bool { return other.name == one.name }), one)
	}
}
