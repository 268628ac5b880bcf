package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// foreignCheck is the last search for a scaler that is not ours.
type foreignCheck struct {
	site site
	at   time.Time
	err  error
}

// leasePoll is how often a lease that is expected to run out is looked at.
const leasePoll = 2 * time.Second

func (c *foreignCheck) passing() bool {
	found, ok := errors.AsType[*problem.Problem](c.err)
	return ok && found.Reason == v1alpha1.ReasonScalerStopping
}

// checkForeign searches every period while a pool waits to get in or something was found, and otherwise with each survey.
func (p *pass) checkForeign(ctx context.Context) error {
	last := &p.state.foreign
	waiting := last.err != nil || len(p.state.found.sites) == 0
	for _, request := range p.requests {
		waiting = waiting || request.Intent == Propose
	}
	if age := time.Since(last.at); last.site != p.setup.site || age >= p.surveyPeriod() || waiting && age >= p.SyncPeriod || last.passing() && age >= leasePoll {
		*last = foreignCheck{site: p.setup.site, at: time.Now()}
		for _, search := range []func(context.Context) error{p.foreignDeployment, p.foreignName, p.foreignLease} {
			if last.err = search(ctx); last.err != nil {
				break
			}
		}
	}
	if last.passing() {
		p.requeue(leasePoll)
	}
	return last.err
}

func (p *pass) foreignDeployment(ctx context.Context) error {
	notOurs, err := labels.Parse("!" + v1alpha1.ScalerLabel)
	if err != nil {
		return err
	}
	var deployments appsv1.DeploymentList
	if err := p.connection.List(ctx, &deployments, client.MatchingLabelsSelector{Selector: notOurs}, fromServersCache()); err != nil {
		return fmt.Errorf("looking for another scaler: %w", err)
	}
	for i := range deployments.Items {
		deployment := &deployments.Items[i]
		running := ptr.Deref(deployment.Spec.Replicas, 1) > 0 || deployment.Status.Replicas > 0
		if running && slices.ContainsFunc(deployment.Spec.Template.Spec.Containers, p.competes) {
			return problem.New(v1alpha1.ReasonForeignScaler,
				"Deployment %s in the workload cluster runs a scaler that the operator did not install, and two would compete; uninstall it",
				client.ObjectKeyFromObject(deployment))
		}
	}
	return nil
}

func (p *pass) competes(container corev1.Container) bool {
	return p.scaler.Recognizes(&container, p.key.Cluster) || slices.ContainsFunc(p.traits.Excludes, func(other v1alpha1.Scaler) bool {
		return p.Scalers[other].Recognizes(&container, p.key.Cluster)
	})
}

// checkExcluded keeps a release from being installed beside one of ours that it cannot share the cluster with.
func (p *pass) checkExcluded(ctx context.Context) error {
	// The reservation tells of one that has come, or is about to, since the last look.
	holder := p.Board.reserve(p.key, p.traits.Excludes)
	if len(p.state.found.sites) > 0 {
		return nil
	}
	if holder != "" || p.state.holders.scalers.HasAny(p.traits.Excludes...) {
		if err := p.refreshHolders(ctx); err != nil {
			return err
		}
	}
	for _, other := range p.traits.Excludes {
		if p.state.holders.scalers.Has(other) {
			holder = other
		}
	}
	if holder == "" {
		return nil
	}
	return problem.New(v1alpha1.ReasonScalerConflict,
		"Cluster %s has bindings for %s, and that and %s would both answer the same pending pods; delete those bindings first", p.key.Cluster.Name, holder, p.key.Scaler)
}

// foreignName finds a release or an object that has the name which ours needs.
func (p *pass) foreignName(ctx context.Context) error {
	at := p.setup.site
	if slices.Contains(p.state.found.sites, at) && p.state.found.record != nil {
		return nil
	}
	taken := func(kind string) error {
		return problem.New(v1alpha1.ReasonForeignScaler,
			"%s %s is not the operator's for this cluster, and has the name that the scaler needs; remove it, or set another namespace in a ScalerProfile", kind, at)
	}
	release, err := p.helm(at)
	if err != nil {
		return err
	}
	last, err := release.Last()
	if err != nil {
		return err
	}
	if last != nil && keyOf(last.Labels) != p.key {
		return taken("Helm release")
	}
	for kind, object := range map[string]client.Object{"Deployment": &appsv1.Deployment{}, "ServiceAccount": &corev1.ServiceAccount{}} {
		err := p.api(at).Get(ctx, at.key(), object)
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading %s %s: %w", kind, at, err)
		}
		if err == nil && keyOf(object.GetLabels()) != p.key {
			return taken("A Deployment or ServiceAccount")
		}
	}
	return nil
}

// foreignLease finds a scaler that runs outside the workload cluster, by the lease that it holds there.
func (p *pass) foreignLease(ctx context.Context) error {
	// Once ours is installed, the lease cannot tell the two apart.
	if p.traits.Lease == "" || len(p.state.found.sites) > 0 || p.state.holders.pod != "" || p.state.stopping != "" {
		return nil
	}
	for _, namespace := range slices.Compact([]string{metav1.NamespaceSystem, workloadNamespace(p.setup.spec())}) {
		key := client.ObjectKey{Namespace: namespace, Name: p.traits.Lease}
		renewed, term, err := p.heldByStranger(ctx, key)
		if err != nil {
			return fmt.Errorf("looking for another scaler's lease: %w", err)
		}
		if renewed.IsZero() {
			continue
		}
		// After a move, the holder is our own old pod. Only one that goes on renewing for a whole term is taken for a stranger.
		first := &p.state.strangerRenewed
		if *first = cmp.Or(*first, renewed); p.hasBoundPool() && !renewed.After(first.Add(term)) {
			return problem.New(v1alpha1.ReasonScalerStopping,
				"waiting for Lease %s in the workload cluster to run out, since the scaler that had these pools may still hold it", key)
		}
		return problem.New(v1alpha1.ReasonForeignScaler,
			"Lease %s in the workload cluster is held by a scaler that the operator did not install, perhaps one in the management cluster; uninstall it", key)
	}
	p.state.strangerRenewed = time.Time{}
	return nil
}

func (p *pass) hasBoundPool() bool {
	for _, request := range p.requests {
		if request.Intent == Join || request.Intent == Keep {
			return true
		}
	}
	return false
}

// heldByStranger returns when the lease was renewed, or no time if nobody holds it or a scaler of ours does.
func (p *pass) heldByStranger(ctx context.Context, key client.ObjectKey) (renewed time.Time, term time.Duration, _ error) {
	var lease coordinationv1.Lease
	if err := p.connection.Get(ctx, key, &lease); err != nil {
		return renewed, 0, client.IgnoreNotFound(err)
	}
	term = time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 15)) * time.Second
	if ptr.Deref(lease.Spec.HolderIdentity, "") == "" || lease.Spec.RenewTime == nil || time.Since(lease.Spec.RenewTime.Time) > term {
		return renewed, term, nil
	}
	// The same scaler that we installed there for another Cluster is no stranger.
	ours := metadataList(appsv1.SchemeGroupVersion.WithKind("Deployment"))
	if err := p.connection.List(ctx, ours, client.InNamespace(key.Namespace), client.MatchingLabels{v1alpha1.ScalerLabel: string(p.key.Scaler)}); err != nil || len(ours.Items) > 0 {
		return renewed, term, err
	}
	return lease.Spec.RenewTime.Time, term, nil
}
