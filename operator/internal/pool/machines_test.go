package pool

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"
)

func TestTrimmedMachinesKeepTheirProgress(t *testing.T) {
	const refused = `conditions: [{type: Ready}, {type: InfrastructureReady, status: "False", reason: Failed, message: x}]`
	var machines []clusterv1.Machine
	err := yaml.UnmarshalStrict([]byte(`
- {metadata: {name: a, annotations: {a: b}}, spec: {providerID: a}, status: {nodeRef: {name: a}, `+refused+`}}
- {metadata: {name: b}, spec: {providerID: b}, status: {`+refused+`}}
- {metadata: {name: c, deletionTimestamp: "2026-01-01T00:00:00Z"}, status: {`+refused+`}}
- {metadata: {name: d}, spec: {infrastructureRef: {name: d}}, status: {`+refused+`}}
- {metadata: {name: e}, status: {deprecated: {v1beta1: {failureMessage: unknown size}}}}
- {metadata: {name: f}, status: {conditions: [{type: InfrastructureReady, status: Unknown, reason: InternalError}]}}
`), &machines)
	if err != nil {
		t.Fatal(err)
	}
	for i := range machines {
		TrimMachine(&machines[i])
	}
	want := Progress{Joined: 1, Booting: 1, Waiting: []WaitingMachine{
		{Name: "d", Error: "Failed: x", Infrastructure: clusterv1.ContractVersionedObjectReference{Name: "d"}},
		{Name: "e", Error: "unknown size"}, {Name: "f"},
	}}
	if got := ProgressOf(machines); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	bare := clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	if bare.Spec.ProviderID, bare.Status.NodeRef.Name = "a", "a"; !reflect.DeepEqual(machines[0], bare) {
		t.Errorf("a running Machine keeps too much: %+v", machines[0])
	}
}
