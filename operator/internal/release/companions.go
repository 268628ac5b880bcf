package release

import (
	"context"
	"errors"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// ensureCompanions writes what a release needs that is kept outside Helm: its namespace, its keys, and the ConfigMaps
// that belong in the workload cluster wherever it runs.
func (p *pass) ensureCompanions(ctx context.Context, configMaps map[string]map[string]string) error {
	if p.connection == nil {
		return nil
	}
	at, namespace := p.setup.site, p.workloadNamespace()
	var err error
	if namespace != metav1.NamespaceSystem {
		err = p.connection.Get(ctx, client.ObjectKey{Name: namespace}, &corev1.Namespace{})
	}
	if apierrors.IsNotFound(err) {
		err = p.connection.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	}
	if client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating namespace %s in the workload cluster: %w", namespace, err)
	}

	if p.setup.keys != nil {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: at.namespace, Name: at.keysSecret()}}
		if err := p.ensure(ctx, p.api(at), "Secret", secret, func() { secret.Data = p.setup.keys }); err != nil {
			return err
		}
	}
	p.state.clashes = map[string]*problem.Problem{}
	for name, data := range configMaps {
		configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		err := p.ensure(ctx, p.connection, "ConfigMap", configMap, func() { configMap.Data = data })
		// Someone else's ConfigMap must not hold up the pools that do not need it.
		if taken, ok := errors.AsType[*problem.Problem](err); ok {
			p.state.clashes[name] = taken
		} else if err != nil {
			return err
		}
	}
	return nil
}

// clash reports a ConfigMap that this pool needs and that someone else owns.
func (p *pass) clash(pool scalers.Pool) *problem.Problem {
	for name, taken := range p.state.clashes {
		if alone, err := p.scaler.Render(p.release([]scalers.Pool{pool})); err == nil && alone.ConfigMaps[name] != nil {
			return taken
		}
	}
	return nil
}

// someoneElses reports an object that exists and is not the release's.
func (p *pass) someoneElses(kind string, object client.Object) *problem.Problem {
	if object.GetResourceVersion() == "" || keyOf(object.GetLabels()) == p.key {
		return nil
	}
	return problem.New(v1alpha1.ReasonForeignScaler,
		"%s %s is not the operator's, and has a name that the scaler needs; remove it", kind, client.ObjectKeyFromObject(object))
}

func (p *pass) ensure(ctx context.Context, api client.Client, kind string, object client.Object, fill func()) error {
	key := client.ObjectKeyFromObject(object)
	_, err := controllerutil.CreateOrUpdate(ctx, api, object, func() error {
		if taken := p.someoneElses(kind, object); taken != nil {
			return taken
		}
		if object.GetResourceVersion() == "" {
			object.SetLabels(maps.Clone(p.key.Labels()))
		}
		fill()
		return nil
	})
	if err != nil {
		return fmt.Errorf("writing %s %s: %w", kind, key, err)
	}
	return nil
}

// pruneCompanions removes those that the release has stopped using.
func (p *pass) pruneCompanions(ctx context.Context, configMaps map[string]map[string]string) error {
	at := p.setup.site
	if p.setup.Credentials == "" {
		err := p.sweep(ctx, p.api(at), at.namespace, corev1.SchemeGroupVersion.WithKind("Secret"), func(name string) bool { return name != at.keysSecret() })
		if err != nil {
			return err
		}
	}
	if p.connection == nil {
		return nil
	}
	return p.sweep(ctx, p.connection, "", corev1.SchemeGroupVersion.WithKind("ConfigMap"), func(name string) bool {
		// A chart's own ConfigMap is named after the release.
		return configMaps[name] != nil || name == at.name
	})
}

// sweepSite removes all that has the release's labels at a site. Helm leaves objects behind when its record is lost.
func (p *pass) sweepSite(ctx context.Context, at site) error {
	kinds := []schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("ServiceAccount"), corev1.SchemeGroupVersion.WithKind("ConfigMap")}
	kinds = append(kinds, rbacv1.SchemeGroupVersion.WithKind("RoleBinding"), rbacv1.SchemeGroupVersion.WithKind("Role"))
	if at.placement == v1alpha1.PlacementWorkload {
		kinds = append(kinds, rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"), rbacv1.SchemeGroupVersion.WithKind("ClusterRole"))
	}
	// These two go last, because they are how an interrupted sweep is found again.
	for _, kind := range append(kinds, appsv1.SchemeGroupVersion.WithKind("Deployment"), corev1.SchemeGroupVersion.WithKind("Secret")) {
		if err := p.sweep(ctx, p.api(at), at.namespace, kind, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) sweep(ctx context.Context, api client.Client, namespace string, kind schema.GroupVersionKind, keep func(name string) bool) error {
	list := metadataList(kind)
	if err := api.List(ctx, list, p.key.Labels(), client.InNamespace(namespace)); err != nil {
		return fmt.Errorf("listing the release's %s objects: %w", kind.Kind, err)
	}
	for i := range list.Items {
		object := &list.Items[i]
		if keep != nil && keep(object.Name) {
			continue
		}
		object.SetGroupVersionKind(kind)
		if err := api.Delete(ctx, object, client.PropagationPolicy(metav1.DeletePropagationBackground)); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting %s %s: %w", kind.Kind, object.Name, err)
		}
	}
	return nil
}
