package azure

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var (
	usableTypes = []string{
		"ServicePrincipal", "ManualServicePrincipal", "ServicePrincipalCertificate", "WorkloadIdentity", "UserAssignedMSI",
	}
	// sizeName has a size's family, the cpus that a constrained size is left with, and its feature letters.
	sizeName = regexp.MustCompile(`^standard_([a-z]+)\d+(?:-(\d+))?([a-z]*)`)
)

// noAccess is a way of signing in that works for CAPZ alone. It is an error, and an infra.Account that reads nothing.
type noAccess struct {
	// Reason is one of the API's.
	Reason        string
	cause, remedy string
}

// outOfReach goes by settings alone. A sign-in that merely fails must not change what is published.
func (i *identity) outOfReach(key client.ObjectKey, settings *clusterSpec) *noAccess {
	_, known := environments[settings.Environment]
	switch name := identityKind + " " + key.String(); {
	case !known:
		return &noAccess{v1alpha1.ReasonUnsupportedPool, fmt.Sprintf("the Azure SDK has no cloud %q", settings.Environment),
			"use AzurePublicCloud, AzureChinaCloud or AzureUSGovernmentCloud"}
	case settings.SubscriptionID == "":
		return &noAccess{v1alpha1.ReasonWaitingForProvider, settings.object + " has no spec.subscriptionID", "set it"}
	case !slices.Contains(usableTypes, i.Spec.Type):
		return &noAccess{v1alpha1.ReasonIdentityNotAllowed,
			fmt.Sprintf("%s has the type %q, which depends on files in CAPZ's pod", name, i.Spec.Type),
			"use a service principal, WorkloadIdentity or UserAssignedMSI"}
	case i.Spec.Type == "ServicePrincipalCertificate" && i.Spec.CertPath != "" && len(i.secret) == 0:
		return &noAccess{v1alpha1.ReasonIdentityNotAllowed, "the certPath of " + name + " is in CAPZ's pod, and is not read",
			"put the certificate in a Secret"}
	}
	return nil
}

func (n noAccess) Error() string { return n.problem().Message }

func (n noAccess) problem() *problem.Problem {
	return problem.New(n.Reason, "the operator cannot sign in to Azure, since %s; %s, or create the binding with "+
		"mode: ClusterAPI, which needs no sign-in", n.cause, n.remedy)
}

// Batches implements infra.Account.
func (noAccess) Batches(ids []infra.ID) [][]infra.ID { return [][]infra.ID{ids} }

// Read implements infra.Account.
func (n noAccess) Read(_ context.Context, ids []infra.ID) map[infra.ID]infra.Result {
	results := map[infra.ID]infra.Result{}
	for _, id := range ids {
		results[id] = infra.Result{Err: n.problem()}
	}
	return results
}

// group is all that ClusterAPI mode needs.
func (n noAccess) group(
	ref clusterv1.ContractVersionedObjectReference, infraObject *poolObject, spec *MachineSpec, location string,
) *infra.Group {
	return &infra.Group{
		Object: ref.Kind + " " + ref.Name, HasMachines: true, NoAccess: n.problem(), Account: n,
		Ownership: infra.Ownership{Pool: infraObject.Metadata.Pool()},
		Machine: func(_ context.Context, state *infra.State) (capacity.Machine, error) {
			machine := spec.describe(location, state.Zones)
			n.describeSize(&machine, spec.VMSize, infraObject.Status.Capacity)
			infraObject.Status.NodeInfo.Describe(&machine)
			return machine, nil
		},
	}
}

// describeSize goes by what CAPZ has published, which is at most cpu and memory, and by the size's name.
func (n noAccess) describeSize(machine *capacity.Machine, size string, published corev1.ResourceList) {
	unasked := fmt.Sprintf("the operator cannot ask Azure about %s, since %s", size, n.cause)
	if published.Cpu().IsZero() || published.Memory().IsZero() {
		machine.Unknown = unasked
	} else {
		machine.Note("%s, so cpu and memory are from the template's status.capacity", unasked)
	}
	for name, amount := range published {
		machine.SetResource(name, amount, v1alpha1.SourceInfrastructure)
	}
	parts := sizeName.FindStringSubmatch(strings.ToLower(size))
	if parts == nil {
		return
	}
	family, constrained, features := parts[1], parts[2], parts[3]
	// CAPZ publishes the cpus of the size that a constrained one is cut from.
	if cpus, err := strconv.ParseInt(constrained, 10, 32); err == nil {
		machine.SetCount(corev1.ResourceCPU, cpus, v1alpha1.SourceMachineType)
	}
	if strings.Contains(features, "p") {
		machine.SetLabel(corev1.LabelArchStable, "arm64", v1alpha1.SourceMachineType)
	}
	if strings.HasPrefix(family, "n") {
		machine.Note("the GPUs or FPGAs of %s are not counted; set them in spec.capacity.resources", size)
	}
}
