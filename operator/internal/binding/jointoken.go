package binding

import (
	"cmp"
	"fmt"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Cluster API keeps replacing the join token in a kubeadm MachinePool's bootstrap data. A machine that starts from an
// older copy of that data never becomes a node.

// ReadJoinToken finds out whether the pool's nodes join with a token that expires.
type ReadJoinToken struct {
	action
	Ref clusterv1.ContractVersionedObjectReference
}

type joinToken struct {
	expires bool
	unknown *problem.Problem
}

// Record takes the answer.
func (ReadJoinToken) Record(f *Facts, expires bool, err error) {
	f.joinToken = &joinToken{expires, problem.From(err, v1alpha1.ReasonWaitingForProvider)}
}

// staleBootstrap says why the scaler's machines would start from an old copy, and what to do instead.
type staleBootstrap struct {
	cause, remedy string
	// tolerated is set where that is no reason to refuse the binding.
	tolerated bool
}

// findStaleBootstrap returns nil if the scaler's machines get the latest bootstrap data.
func findStaleBootstrap(f *Facts, d *Decision) *staleBootstrap {
	spec := &f.Binding.Spec
	if copies := f.Traits.CopiesBootstrap; copies != nil {
		if remedy, copied := copies(spec); copied {
			linked := f.Pool.GetAnnotations()[v1alpha1.LinkAnnotation] != "" || d.held && d.status.LinkedGroup != nil
			return &staleBootstrap{
				cause:  cmp.Or(f.LinkedService, f.successorService) + "'s group is made once and never gets a new one",
				remedy: remedy, tolerated: linked || !d.held && f.deployed(),
			}
		}
	}
	if paired, _ := Pick(f.Pairings, spec.Scaler, f.Mode); !paired.StaleBootstrap {
		return nil
	}
	return &staleBootstrap{
		cause: staleInCloudMode,
		remedy: "delete this binding and create it again with mode: ClusterAPI, together with the cluster's other " +
			"bindings in Cloud mode unless its profile sets clusterAutoscaler.allowSecondAutoscaler",
		tolerated: d.held || f.deployed() || spec.Mode != "",
	}
}

const staleInCloudMode = "in Cloud mode its provider does not pass the new one to the group"

// ExpiredInCloudMode says why a pool whose join token expires cannot have a pairing with StaleBootstrap.
func ExpiredInCloudMode(target *pool.Pool) string { return neverJoins(target, staleInCloudMode) }

func neverJoins(target *pool.Pool, cause string) string {
	return fmt.Sprintf("%s joins with a kubeadm token that is replaced every few minutes, and %s, so the machines that "+
		"the scaler adds cannot join", target, cause)
}

// checkJoinToken refuses a new binding whose machines could not join, and has only a warning for one that is running.
func checkJoinToken(f *Facts, d *Decision) (refusal, warning *problem.Problem, next Action) {
	ref := f.Pool.Template.Spec.Bootstrap.ConfigRef
	if ref.Kind == "" {
		return nil, nil, nil
	}
	switch stale := findStaleBootstrap(f, d); {
	case stale == nil:
	case f.joinToken == nil:
		next = ReadJoinToken{Ref: ref}
	case f.joinToken.expires && stale.tolerated:
		warning = problem.New(v1alpha1.ReasonJoinTokenExpires, "%s; %s", neverJoins(f.Pool, stale.cause), stale.remedy)
	case f.joinToken.expires:
		refusal = problem.New(v1alpha1.ReasonUnsupportedPool, "%s; %s", neverJoins(f.Pool, stale.cause), stale.remedy)
	case !stale.tolerated:
		refusal = f.joinToken.unknown
	}
	return refusal, warning, next
}
