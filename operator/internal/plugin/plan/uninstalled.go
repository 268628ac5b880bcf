package plan

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerrelease"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// Preview is what a Plan would come to once the scalers that the operator did not install are gone. Its changes start
// from what is live, so they include the Plan's own.
type Preview struct {
	Changes  []Change  `json:"changes"`
	Verdicts []Verdict `json:"verdicts"`
}

// preview plans again, as if they were, if one of them holds a binding up.
func (p *Planner) preview(ctx context.Context, in *Inputs, plan *Plan) error {
	if p.uninstalled || !slices.ContainsFunc(plan.Verdicts, func(verdict Verdict) bool {
		return verdict.Reason == v1alpha1.ReasonForeignScaler
	}) {
		return nil
	}
	again := *p
	again.uninstalled = true
	after, err := again.Make(ctx, in)
	if err != nil {
		return err
	}
	plan.AfterUninstall = &Preview{Changes: after.Changes, Verdicts: after.Verdicts}
	for i := range plan.Verdicts {
		// To wait for the old scaler is a step of every migration, and no refusal.
		if verdict := &plan.Verdicts[i]; verdict.migrating && verdict.Reason == v1alpha1.ReasonForeignScaler {
			verdict.Refused, verdict.Waits = false, true
		}
	}
	return nil
}

// hideOtherScalers keeps a controller from seeing what another scaler has installed.
func hideOtherScalers(c *scalerrelease.Controller) {
	c.Clusters, c.Management = oursOnlyClusters{c.Clusters}, oursOnlyAPI(c.Management)
	open := c.OpenHelm
	c.OpenHelm = func(api *workload.API, namespace, name string) (scalerrelease.Helm, error) {
		release, err := open(api, namespace, name)
		return oursOnlyHelm{release}, err
	}
}

func ours(labels map[string]string) bool { return labels[v1alpha1.ScalerLabel] != "" }

type oursOnlyClusters struct{ scalerrelease.Clusters }

func (c oursOnlyClusters) Open(cluster client.ObjectKey, user v1alpha1.Scaler) (*workload.Connection, error) {
	connection, err := c.Clusters.Open(cluster, user)
	if connection != nil {
		connection = new(*connection)
		connection.API = oursOnlyAPI(connection.API)
	}
	return connection, err
}

func oursOnlyAPI(api *workload.API) *workload.API {
	api = new(*api)
	api.Client = oursOnly{api.Client}
	return api
}

type oursOnly struct{ client.Client }

func (c oursOnly) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	switch into.(type) {
	case *appsv1.Deployment, *corev1.ServiceAccount, *coordinationv1.Lease:
	default:
		if key.Name != "cluster-autoscaler-priority-expander" {
			return c.Client.Get(ctx, key, into, opts...)
		}
	}
	// A copy is read first, since a caller goes on to use an object that was not found.
	found, _ := into.DeepCopyObject().(client.Object)
	if err := c.Client.Get(ctx, key, found, opts...); err == nil && !ours(found.GetLabels()) {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	return c.Client.Get(ctx, key, into, opts...)
}

func (c oursOnly) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	err := c.Client.List(ctx, into, opts...)
	if list, isDeployments := into.(*appsv1.DeploymentList); isDeployments {
		list.Items = slices.DeleteFunc(list.Items, func(d appsv1.Deployment) bool { return !ours(d.Labels) })
	}
	return err
}

type oursOnlyHelm struct{ scalerrelease.Helm }

func (h oursOnlyHelm) Last() (*helm.Revision, error) {
	last, err := h.Helm.Last()
	if last != nil && !ours(last.Labels) {
		return nil, err
	}
	return last, err
}
