package release

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// uninstallUnwanted removes the release from wherever it is not to be.
func uninstallUnwanted(f *Facts, d *Decision) Action {
	if d.blocked != nil {
		return skipPhase
	}
	why := "it has no pool left"
	if len(d.pools) > 0 {
		why = fmt.Sprintf("it moves to %s in the %s cluster", d.setup.at, strings.ToLower(string(d.setup.at.Placement)))
	}
	for _, at := range d.found.Locations {
		if at == d.setup.at && len(d.pools) > 0 || slices.Contains(f.uninstalled, at) {
			continue
		}
		if len(f.uninstalled) == 0 && debounce(f, d) {
			return skipPhase
		}
		return uninstall(f, d, at, why)
	}
	if len(f.uninstalled) > 0 && !f.observed {
		return observeAction(f, d)
	}
	return nil
}

func uninstall(f *Facts, d *Decision, at Location, why string) Action {
	next := Uninstall{At: at, Why: "Uninstalled the scaler, since " + why}
	if f.DryRun {
		return next // What Helm would leave behind cannot be told before it has acted.
	}
	if !at.InManagement() {
		d.stopping = at.Namespace
	} else if d.record != nil {
		d.stopping = workloadNamespace(d.record.spec())
	}
	if d.stopping = f.leaseNamespace(d.stopping); !at.InManagement() && d.stopping != at.Namespace {
		next.RoleNamespace = d.stopping
	}
	if writesLeaseAndStatus(f) && d.stopping != "" {
		next.LabelLease = lease(f, d.stopping)
	}
	core, rbac := corev1.SchemeGroupVersion.WithKind, rbacv1.SchemeGroupVersion.WithKind
	next.Kinds = append(next.Kinds, core("ServiceAccount"), core("ConfigMap"), rbac("RoleBinding"), rbac("Role"))
	next.Kinds = append(next.Kinds,
		ServiceMonitorKind, core("Service"), policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"))
	if !at.InManagement() {
		next.Kinds = append(next.Kinds, rbac("ClusterRoleBinding"), rbac("ClusterRole"))
	}
	// These two go last, because they are how a release is found.
	next.Kinds = append(next.Kinds, appsv1.SchemeGroupVersion.WithKind("Deployment"), core("Secret"))
	return next
}

// awaitStop waits until the pods of an uninstalled release have gone. Two scalers at different locations would each
// hold a Lease of their own.
func awaitStop(f *Facts, d *Decision) Action {
	if len(d.pools) == 0 && d.record != nil {
		d.record, d.lastPools = nil, d.record.Pools
	}
	if !d.installed() && !f.DryRun {
		if d.pods.anyPod != "" {
			if next := readPods(f, d); next != nil {
				return next
			}
			d.blocked = problem.New(v1alpha1.ReasonScalerStopping, "waiting for %s of the previous release to stop",
				d.pods.anyPod)
			pollAgain(f, d)
			return skipPhase
		}
		if d.stopping != "" && f.workload != nil {
			var remove DeleteLeaseAndStatus
			if writesLeaseAndStatus(f) {
				// The Lease goes last, since it leads to the rest.
				remove.Objects = []client.Object{heartbeat(f, d.stopping), lease(f, d.stopping)}
			}
			return remove
		}
	}
	if d.converged = len(d.pools) == 0; d.converged {
		return skipPhase
	}
	return nil
}

func writesLeaseAndStatus(f *Facts) bool { return f.traits.Heartbeat != nil && f.workload != nil }

func lease(f *Facts, namespace string) client.Object {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: f.traits.Lease}}
}

func heartbeat(f *Facts, namespace string) client.Object {
	object, _ := f.traits.Heartbeat.DeepCopyObject().(client.Object)
	object.SetNamespace(namespace)
	return object
}
