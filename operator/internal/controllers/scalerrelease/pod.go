package scalerrelease

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

// A scaler in the management cluster can have these beside its Deployment.
// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;create;patch;delete
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors,verbs=get;list;create;patch;delete

// This shows whether it could preempt other pods there.
// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=priorityclasses,verbs=get

// TrustedNamespaces is the value of --trusted-namespaces: names with commas between them, or * for all.
type TrustedNamespaces string

func (t TrustedNamespaces) has(namespace string) bool {
	names := strings.FieldsFunc(string(t), func(r rune) bool { return r == ',' || r == ' ' })
	return slices.Contains(names, namespace) || slices.Contains(names, "*")
}

// readConfigMap returns nil for one that does not exist.
func (r configReader) readConfigMap(ctx context.Context, name string) (*corev1.ConfigMap, error) {
	var configMap corev1.ConfigMap
	if err := r.management.Get(ctx, r.key(name), &configMap); err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("reading ConfigMap %s: %w", name, err))
	}
	return &configMap, nil
}

func (r configReader) readNeighbours(
	ctx context.Context, action release.ReadNeighbours,
) (class *schedulingv1.PriorityClass, _ []corev1.Service, _ error) {
	if name := action.PriorityClass; name != "" {
		var found schedulingv1.PriorityClass
		if err := r.management.Get(ctx, client.ObjectKey{Name: name}, &found); err == nil {
			class = &found
		} else if client.IgnoreNotFound(err) != nil {
			return nil, nil, fmt.Errorf("reading PriorityClass %s: %w", name, err)
		}
	}
	var services corev1.ServiceList
	if action.Services {
		if err := r.management.List(ctx, &services, client.InNamespace(r.namespace)); err != nil {
			return class, nil, fmt.Errorf("listing the namespace's Services: %w", err)
		}
	}
	return class, services.Items, nil
}

func (t *target) listServiceMonitors(ctx context.Context, at release.Location) error {
	err := t.api(at.Placement).List(ctx, metadataList(release.ServiceMonitorKind), client.InNamespace(at.Namespace),
		client.Limit(1))
	if err != nil {
		return fmt.Errorf("looking for ServiceMonitors: %w", err)
	}
	return nil
}
