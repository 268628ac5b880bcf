package pool

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Progress says how far a pool's Machines have come.
type Progress struct {
	// Joined counts those that have a Node, and Booting those that have only an instance.
	Joined, Booting int32
	// Waiting have neither, and are not being deleted. The oldest is first.
	Waiting []WaitingMachine
}

// WaitingMachine is a Machine that has no instance yet.
type WaitingMachine struct {
	Name           string
	Created        time.Time
	Infrastructure clusterv1.ContractVersionedObjectReference
	// Error is its provider's, as far as the Machine repeats it. It is empty for one that is merely slow.
	Error string
}

// ProgressOf sorts Machines by how far they have come.
func ProgressOf(machines []clusterv1.Machine) (progress Progress) {
	for i := range machines {
		switch machine := &machines[i]; {
		case machine.Status.NodeRef.IsDefined():
			progress.Joined++
		case !machine.DeletionTimestamp.IsZero():
		case machine.Spec.ProviderID != "":
			progress.Booting++
		default:
			progress.Waiting = append(progress.Waiting, WaitingMachine{
				Name: machine.Name, Created: machine.CreationTimestamp.Time, Infrastructure: machine.Spec.InfrastructureRef,
				Error: errorOf(machine),
			})
		}
	}
	slices.SortFunc(progress.Waiting, func(a, b WaitingMachine) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name))
	})
	return progress
}

func errorOf(machine *clusterv1.Machine) string {
	if message := failureMessage(machine); message != nil {
		return *message
	}
	ready := meta.FindStatusCondition(machine.Status.Conditions, clusterv1.MachineInfrastructureReadyCondition)
	if ready == nil || !IsError(ready) {
		return ""
	}
	return ready.Reason + ": " + ready.Message
}

// failureMessage is the only place where some providers put an error that they will not retry.
func failureMessage(machine *clusterv1.Machine) *string {
	//nolint:staticcheck // Cluster API still fills it in.
	if old := machine.Status.Deprecated; old != nil && old.V1Beta1 != nil {
		return old.V1Beta1.FailureMessage
	}
	return nil
}

// IsError tells a provider's error from its progress. The contract names no reasons and has no severity, but
// providers' reasons agree: InstanceProvisionFailed, Failed, InstanceStateError, InvalidMachineSpec.
func IsError(condition *metav1.Condition) bool {
	return condition.Status == metav1.ConditionFalse &&
		slices.ContainsFunc([]string{"Failed", "Error", "Invalid"}, func(word string) bool {
			return strings.Contains(condition.Reason, word)
		})
}

// TrimMachine drops all that this package does not read, since a fleet has many more Machines than pools.
func TrimMachine(machine *clusterv1.Machine) {
	kept := clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{
		Namespace: machine.Namespace, Name: machine.Name, UID: machine.UID, ResourceVersion: machine.ResourceVersion,
		Labels: machine.Labels, CreationTimestamp: machine.CreationTimestamp, DeletionTimestamp: machine.DeletionTimestamp,
	}}
	kept.Spec.ProviderID, kept.Status.NodeRef = machine.Spec.ProviderID, machine.Status.NodeRef
	if kept.Spec.ProviderID == "" {
		kept.Spec.InfrastructureRef = machine.Spec.InfrastructureRef
		ready := meta.FindStatusCondition(machine.Status.Conditions, clusterv1.MachineInfrastructureReadyCondition)
		if ready != nil {
			kept.Status.Conditions = []metav1.Condition{*ready}
		}
		if failureMessage(machine) != nil {
			kept.Status.Deprecated = machine.Status.Deprecated
		}
	}
	*machine = kept
}
