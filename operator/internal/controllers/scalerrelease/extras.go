package scalerrelease

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

const inWorkload = v1alpha1.PlacementWorkload

var (
	secretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
	configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
)

func (t *target) writeExtraObjects(
	ctx context.Context, action release.WriteExtraObjects,
) (map[string]*problem.Problem, error) {
	namespaces := []string{action.Namespace}
	if at := action.At; !at.InManagement() && at.Namespace != action.Namespace {
		namespaces = append(namespaces, at.Namespace)
	}
	for _, name := range namespaces {
		if err := t.createNamespace(ctx, name); err != nil {
			return nil, fmt.Errorf("creating namespace %s in the workload cluster: %w", name, err)
		}
	}
	if action.Keys != nil {
		if err := t.writeKeys(ctx, action.At, action.Keys); err != nil {
			return nil, err
		}
	}
	conflicts := map[string]*problem.Problem{}
	for name, data := range action.ConfigMaps {
		err := t.writeConfigMap(ctx, action.Namespace, name, data)
		if taken, ok := errors.AsType[*problem.Problem](err); ok {
			conflicts[name] = taken
		} else if err != nil {
			return nil, err
		}
	}
	return conflicts, nil
}

func (t *target) createNamespace(ctx context.Context, name string) error {
	if name == metav1.NamespaceSystem {
		return nil
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if err := t.workload.Get(ctx, client.ObjectKey{Name: name}, namespace); !apierrors.IsNotFound(err) {
		return err
	}
	what := change.Change{
		Kind: "Namespace", Name: t.name(inWorkload, "", name), After: map[string]string{"name": name},
		Why: "Created a namespace that the scaler needs",
	}
	return client.IgnoreAlreadyExists(t.write(ctx, what, func() error { return t.workload.Create(ctx, namespace) }))
}

func (t *target) writeKeys(ctx context.Context, at release.Location, keys map[string][]byte) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: at.Namespace, Name: at.KeysSecret()}}
	return t.createOrUpdate(ctx, at.Placement, secretKind.Kind, secret, func() *change.Change {
		if maps.EqualFunc(secret.Data, keys, bytes.Equal) {
			return nil
		}
		secret.Data = keys
		return &change.Change{
			After: map[string][]string{"keys": slices.Sorted(maps.Keys(keys))}, Why: "Copied the profile's keys for the scaler",
		}
	})
}

func (t *target) writeConfigMap(ctx context.Context, namespace, name string, data map[string]string) error {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	return t.createOrUpdate(ctx, inWorkload, configMapKind.Kind, configMap, func() *change.Change {
		what := &change.Change{After: data, Why: "Wrote settings that the scaler reads in the workload cluster"}
		if configMap.ResourceVersion != "" {
			// In a dry run this is still the live one, even if its deletion has been recorded.
			if what.Before = configMap.Data; maps.Equal(configMap.Data, data) && t.writer.DryRun == nil {
				return nil
			}
		}
		configMap.Data = data
		return what
	})
}

// createOrUpdate reads an object, and writes it if fill changes it. One that is not the release's is a Problem.
func (t *target) createOrUpdate(
	ctx context.Context, placement v1alpha1.Placement, kind string, object client.Object, fill func() *change.Change,
) error {
	api, key := t.api(placement), client.ObjectKeyFromObject(object)
	send := func() error { return api.Update(ctx, object) }
	err := api.Get(ctx, key, object)
	if apierrors.IsNotFound(err) {
		object.SetLabels(t.key.Labels())
		send, err = func() error { return api.Create(ctx, object) }, nil
	}
	if err == nil {
		if taken := release.NameConflict(t.key, kind, object); taken != nil {
			return taken
		}
		if what := fill(); what != nil {
			what.Kind, what.Name = kind, t.name(placement, key.Namespace, key.Name)
			err = t.write(ctx, *what, send)
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s %s: %w", kind, key, err)
	}
	return nil
}

func (t *target) pruneExtraObjects(ctx context.Context, action release.PruneExtraObjects) error {
	const why = "Deleted an object that the scaler no longer needs"
	if at := action.At; action.Keys {
		if err := t.deleteByLabel(ctx, at, secretKind, at.KeysSecret(), why); err != nil {
			return err
		}
	}
	return t.deleteConfigMaps(ctx, action.KeepConfigMaps, why)
}

// deleteConfigMaps deletes those in the workload cluster that are kept outside Helm.
func (t *target) deleteConfigMaps(ctx context.Context, keep map[string]map[string]string, why string) error {
	if t.workload == nil {
		return nil
	}
	var list corev1.ConfigMapList
	if err := t.workload.List(ctx, &list, labelled(t.key)); err != nil {
		return fmt.Errorf("listing the release's ConfigMap objects: %w", err)
	}
	for i := range list.Items {
		configMap := &list.Items[i]
		if keep[configMap.Name] != nil || configMap.Labels["app.kubernetes.io/managed-by"] == "Helm" {
			continue
		}
		what := change.Change{Kind: configMapKind.Kind, Before: configMap.Data, Why: why}
		if err := t.delete(ctx, inWorkload, configMap, what); err != nil {
			return err
		}
	}
	return nil
}
