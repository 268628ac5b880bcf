package scalerrelease

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

func (t *target) uninstall(ctx context.Context, action release.Uninstall) error {
	at := action.At
	handle, last, err := t.lastRevision(at)
	// These come first, since nothing would lead back to them after a crash that followed Helm's part.
	if err == nil && action.LabelLease != nil {
		err = t.labelLease(ctx, action.LabelLease)
	}
	if err == nil {
		err = t.deleteConfigMaps(ctx, nil, "Deleted an object of a scaler that is being uninstalled")
	}
	if err == nil && last != nil && membership.KeyOf(last.Labels) == t.key {
		what := t.helmChange(at, action.Why, recordIn(last.Values), nil)
		what.Before = last.Values
		err = t.write(ctx, what, func() error { return t.helmActions.Do(t.key, handle.Uninstall) })
	} else if err == nil && t.writer.DryRun != nil {
		// This cancels an install that an earlier reconcile of the dry run recorded.
		t.writer.DryRun(t.helmChange(at, action.Why, nil, nil))
	}
	const why = "Deleted an object that an uninstalled scaler had left behind"
	for _, kind := range action.Kinds {
		if err == nil && action.RoleNamespace != "" && strings.HasPrefix(kind.Kind, "Role") {
			roles := release.Location{Placement: at.Placement, Namespace: action.RoleNamespace}
			err = t.deleteByLabel(ctx, roles, kind, "", why)
		}
		if err == nil {
			err = t.deleteByLabel(ctx, at, kind, "", why)
		}
	}
	return err
}

func (t *target) stop(ctx context.Context, action release.Stop) {
	const why = "Deleted the scaler's Deployment ahead of its uninstall, since all its pools are frozen"
	kind := appsv1.SchemeGroupVersion.WithKind("Deployment")
	if err := t.deleteByLabel(ctx, action.At, kind, "", why); err != nil {
		log.FromContext(ctx).Error(err, "Cannot stop the scaler ahead of its uninstall")
	}
}

func (t *target) labelLease(ctx context.Context, lease client.Object) error {
	labelled := metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Labels: t.key.Labels()}}
	patch, _ := json.Marshal(labelled) // Strings always encode.
	what := change.Change{
		Kind: "Lease", Name: t.name(inWorkload, lease.GetNamespace(), lease.GetName()), After: labelled,
		Why: "Labelled the scaler's Lease, so that it is found and deleted once the scaler has stopped",
	}
	err := t.write(ctx, what, func() error {
		return t.workload.Patch(ctx, lease, client.RawPatch(types.MergePatchType, patch))
	})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("labelling the scaler's lease: %w", err)
	}
	return nil
}

func (t *target) deleteLeaseAndStatus(ctx context.Context, action release.DeleteLeaseAndStatus) error {
	for _, object := range action.Objects {
		kind, err := apiutil.GVKForObject(object, clientgoscheme.Scheme)
		if err == nil {
			err = t.delete(ctx, inWorkload, object,
				change.Change{Kind: kind.Kind, Why: "Deleted what the stopped scaler had written"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteByLabel deletes the release's objects of one kind, or just the one that is named.
func (t *target) deleteByLabel(
	ctx context.Context, at release.Location, kind schema.GroupVersionKind, only, why string,
) error {
	list := metadataList(kind)
	if err := t.api(at.Placement).List(ctx, list, labelled(t.key), client.InNamespace(at.Namespace)); err != nil {
		// A kind that is not served has no objects.
		return client.IgnoreNotFound(fmt.Errorf("listing the release's %s objects: %w", kind.Kind, err))
	}
	for i := range list.Items {
		if object := &list.Items[i]; only == "" || object.Name == only {
			object.SetGroupVersionKind(kind)
			if err := t.delete(ctx, at.Placement, object, change.Change{Kind: kind.Kind, Why: why}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *target) delete(
	ctx context.Context, placement v1alpha1.Placement, object client.Object, what change.Change,
) error {
	what.Name = t.name(placement, object.GetNamespace(), object.GetName())
	if what.Before == nil {
		what.Before = map[string]string{"name": object.GetName()}
	}
	err := t.write(ctx, what, func() error {
		return t.api(placement).Delete(ctx, object, client.PropagationPolicy(metav1.DeletePropagationBackground))
	})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting %s %s: %w", what.Kind, object.GetName(), err)
	}
	return nil
}
