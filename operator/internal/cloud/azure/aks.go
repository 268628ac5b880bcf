package azure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/cloud"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Turning AKS's autoscaler on is the one edit that the operator makes to an infrastructure object.
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azuremanagedmachinepools;azureasomanagedmachinepools,verbs=patch

const mostAKSNodes = 1000

// agentPoolObject is an AzureManagedMachinePool or an AzureASOManagedMachinePool.
type agentPoolObject struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Name    string `json:"name"`
		Mode    string `json:"mode"`
		Scaling *struct {
			MinSize int32 `json:"minSize"`
			MaxSize int32 `json:"maxSize"`
		} `json:"scaling"`
		Resources []asoResource `json:"resources"`
	} `json:"spec"`
	Status struct {
		Ready    bool   `json:"ready"`
		Replicas *int32 `json:"replicas"`
	} `json:"status"`
}

type asoResource struct {
	Kind     string            `json:"kind"`
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		AzureName         string `json:"azureName"`
		Mode              string `json:"mode"`
		EnableAutoScaling bool   `json:"enableAutoScaling"`
		MinCount          *int32 `json:"minCount"`
		MaxCount          *int32 `json:"maxCount"`
	} `json:"spec"`
}

func (p *Provider) locateAgentPool(ctx context.Context, target *pool.Pool) (*cloud.Group, error) {
	ref := target.Template.Spec.InfrastructureRef
	var infra agentPoolObject
	if err := p.objects.Get(ctx, target.GetNamespace(), ref, &infra); err != nil {
		return nil, err
	}
	object := ref.Kind + " " + ref.Name
	// CAPZ leaves a count of 0 out of some statuses.
	builtIn := &cloud.BuiltIn{Ready: infra.Status.Ready, Size: ptr.Deref(infra.Status.Replicas, 0)}
	name, mode, edits := cmp.Or(infra.Spec.Name, ref.Name), infra.Spec.Mode, managedEdits
	if scaling := infra.Spec.Scaling; scaling != nil {
		builtIn.Bounds = &cloud.Limits{Min: scaling.MinSize, Max: scaling.MaxSize}
	}
	if ref.Kind == asoKind {
		at := slices.IndexFunc(infra.Spec.Resources, func(resource asoResource) bool { return resource.Kind == "ManagedClustersAgentPool" })
		if at < 0 {
			return nil, problem.New(v1alpha1.ReasonUnsupportedPool, "%s has no ManagedClustersAgentPool in spec.resources; add one", object)
		}
		spec := infra.Spec.Resources[at].Spec
		name = cmp.Or(spec.AzureName, infra.Spec.Resources[at].Metadata.Name, name)
		mode, edits = spec.Mode, func(bounds *cloud.Limits) []pool.Edit { return asoEdits(at, bounds) }
		if spec.EnableAutoScaling {
			builtIn.Bounds = &cloud.Limits{Min: ptr.Deref(spec.MinCount, 0), Max: ptr.Deref(spec.MaxCount, 0)}
		}
	}
	builtIn.NodeLabels = map[string]string{"kubernetes.azure.com/agentpool": name}
	_, inTopology := infra.Metadata.Labels[clusterv1.ClusterTopologyOwnedLabel]
	builtIn.Refuses = func(bounds cloud.Limits) *problem.Problem {
		switch {
		case mode == "System" && bounds.Min < 1:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange, "%s is a system pool, which AKS does not let go to 0; raise minReplicas to 1", object)
		case bounds.Max > mostAKSNodes:
			return problem.New(v1alpha1.ReasonBoundsOutOfRange, "AKS allows a pool at most %d nodes; lower maxReplicas", mostAKSNodes)
		case inTopology && ref.Kind == asoKind:
			return problem.New(v1alpha1.ReasonUnsupportedPool,
				"the Cluster's topology replaces all of spec.resources in %s, and would keep turning autoscaling off; set enableAutoScaling in the ClusterClass instead", object)
		}
		return nil
	}
	builtIn.Set = func(ctx context.Context, bounds *cloud.Limits) error {
		return p.objects.Patch(ctx, target.GetNamespace(), ref, infra.Metadata.ResourceVersion, edits(bounds))
	}
	return &cloud.Group{
		Object: object, ID: cloud.ID{Name: name}, Description: "agent pool " + name, BuiltIn: builtIn, Unlimited: true,
		Ownership: cloud.Ownership{Pool: cloud.OwnerMeta{OwnerReferences: infra.Metadata.OwnerReferences}.Pool()},
	}, nil
}

func managedEdits(bounds *cloud.Limits) []pool.Edit {
	if bounds == nil {
		return []pool.Edit{{Op: "remove", Path: "/spec/scaling"}}
	}
	return []pool.Edit{{Op: "add", Path: "/spec/scaling", Value: map[string]int32{"minSize": bounds.Min, "maxSize": bounds.Max}}}
}

// asoEdits touch three fields of the agent pool, and leave the rest of the embedded resources exactly as they are.
func asoEdits(resource int, bounds *cloud.Limits) []pool.Edit {
	at, set := fmt.Sprintf("/spec/resources/%d/spec/", resource), ptr.Deref(bounds, cloud.Limits{})
	edits := []pool.Edit{
		{Op: "add", Path: at + "enableAutoScaling", Value: bounds != nil},
		{Op: "add", Path: at + "minCount", Value: set.Min}, {Op: "add", Path: at + "maxCount", Value: set.Max},
	}
	if bounds == nil {
		// AKS refuses counts without autoscaling. They were added first so that removing them cannot fail.
		edits = append(edits, pool.Edit{Op: "remove", Path: at + "minCount"}, pool.Edit{Op: "remove", Path: at + "maxCount"})
	}
	return edits
}
