package scalerrelease

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

func (t *target) readConfig(ctx context.Context, action release.ReadConfig) (release.Config, error) {
	config := release.Config{
		Bindings: map[string]*v1alpha1.ScalerBindingSpec{}, Profiles: map[string]*v1alpha1.ScalerProfileSpec{},
	}
	for _, name := range action.Bindings {
		var binding v1alpha1.ScalerBinding
		if err := t.cache.Get(ctx, t.besideCluster(name), &binding); err == nil {
			config.Bindings[name] = &binding.Spec
		} else if !apierrors.IsNotFound(err) {
			return config, fmt.Errorf("reading ScalerBinding %s: %w", name, err)
		}
	}
	for _, name := range action.Profiles {
		var profile v1alpha1.ScalerProfile
		if err := t.cache.Get(ctx, t.besideCluster(name), &profile); err == nil {
			config.Profiles[name] = &profile.Spec
		} else if !apierrors.IsNotFound(err) {
			return config, fmt.Errorf("reading ScalerProfile %s: %w", name, err)
		}
	}
	// A plan is for a cluster that has the CRD, even if that is yet to be installed.
	if len(config.Bindings) == len(action.Bindings) || t.facts.DryRun {
		return config, nil
	}
	var err error
	config.CRDDeleted, err = contract.BindingCRDDeleted(ctx, t.live)
	return config, err
}

func (t *target) listBindings(ctx context.Context) (*v1alpha1.ScalerBindingList, error) {
	var all v1alpha1.ScalerBindingList
	if err := t.cache.List(ctx, &all, client.InNamespace(t.key.Cluster.Namespace),
		client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing ScalerBindings: %w", err)
	}
	return &all, nil
}

// readSecret returns nil for one that does not exist.
func (t *target) readSecret(ctx context.Context, name string) (*corev1.Secret, error) {
	var secret corev1.Secret
	if err := t.management.Get(ctx, t.besideCluster(name), &secret); err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("reading Secret %s: %w", name, err))
	}
	return &secret, nil
}

func (t *target) besideCluster(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: t.key.Cluster.Namespace, Name: name}
}
