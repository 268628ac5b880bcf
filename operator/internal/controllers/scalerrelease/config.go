package scalerrelease

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

// configReader reads what users have put in a Cluster's namespace.
type configReader struct {
	namespace string
	// management reads only the kinds that are built in, and live the others.
	cache, management, live client.Reader
	dryRun                  bool
}

func (r configReader) readConfig(ctx context.Context, action release.ReadConfig) (release.Config, error) {
	config := release.Config{
		Bindings: map[string]*v1alpha1.ScalerBindingSpec{}, Profiles: map[string]*v1alpha1.ScalerProfileSpec{},
	}
	for _, name := range action.Bindings {
		var binding v1alpha1.ScalerBinding
		if err := r.cache.Get(ctx, r.key(name), &binding); err == nil {
			config.Bindings[name] = &binding.Spec
		} else if !apierrors.IsNotFound(err) {
			return config, fmt.Errorf("reading ScalerBinding %s: %w", name, err)
		}
	}
	for _, name := range action.Profiles {
		var profile v1alpha1.ScalerProfile
		if err := r.cache.Get(ctx, r.key(name), &profile); err == nil {
			config.Profiles[name] = &profile.Spec
		} else if !apierrors.IsNotFound(err) {
			return config, fmt.Errorf("reading ScalerProfile %s: %w", name, err)
		}
	}
	var err error
	if config.ClusterProfiles, err = source.ForCluster(ctx, r.cache, action.Cluster); err != nil {
		return config, err
	}
	if len(config.Bindings) < len(action.Bindings) {
		config.CRDDeleted, err = r.crdDeleted(ctx)
	}
	return config, err
}

func (r configReader) crdDeleted(ctx context.Context) (bool, error) {
	// A plan is for a cluster that has the CRD, even if that is yet to be installed.
	if r.dryRun {
		return false, nil
	}
	return contract.BindingCRDDeleted(ctx, r.live)
}

func (r configReader) listBindings(ctx context.Context) (*v1alpha1.ScalerBindingList, error) {
	var all v1alpha1.ScalerBindingList
	if err := r.cache.List(ctx, &all, client.InNamespace(r.namespace),
		client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing ScalerBindings: %w", err)
	}
	return &all, nil
}

// readSecret returns nil for one that does not exist.
func (r configReader) readSecret(ctx context.Context, name string) (*corev1.Secret, error) {
	var secret corev1.Secret
	if err := r.management.Get(ctx, r.key(name), &secret); err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("reading Secret %s: %w", name, err))
	}
	return &secret, nil
}

func (r configReader) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: r.namespace, Name: name}
}
