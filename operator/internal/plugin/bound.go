package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/oncall"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// oneBinding says what is missing, where cobra would only count.
func oneBinding(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one ScalerBinding: %s", command.UseLine())
	}
	return nil
}

// namedBinding returns a binding. Given the name of a Cluster or a pool, it says which bindings may be meant.
func (m *management) namedBinding(ctx context.Context, name string) (*v1alpha1.ScalerBinding, error) {
	if kind, bare, found := strings.Cut(name, "/"); found &&
		slices.Contains([]string{"sb", "scalerbinding", "scalerbindings"}, strings.Split(strings.ToLower(kind), ".")[0]) {
		name = bare
	}
	b := &v1alpha1.ScalerBinding{}
	switch err := m.Get(ctx, client.ObjectKey{Namespace: m.namespace, Name: name}, b); {
	case meta.IsNoMatchError(err):
		return nil, errNotInstalled
	case !apierrors.IsNotFound(err):
		return b, err
	}
	remedy, meant := "`kubectl scalerbinding status -A` lists them all", []string(nil)
	all, _ := m.bindings(ctx, m.namespace) // This only improves the message.
	for i := range all {
		if status := &all[i].Status; status.Cluster == name || status.Pool != nil && status.Pool.Name == name {
			meant = append(meant, all[i].Name)
		}
	}
	if len(meant) > 0 {
		remedy = "name a binding of that Cluster or pool: " + problem.Some(meant, 10)
	}
	return nil, fmt.Errorf("namespace %s has no ScalerBinding %s; %s", m.namespace, name, remedy)
}

// addNames adds what a scaler calls a binding's pool, and the machines that it has now.
func (m *management) addNames(ctx context.Context, b *v1alpha1.ScalerBinding, names oncall.Names) error {
	if names.AddGroup(b); b.Status.Pool == nil {
		return nil
	}
	if b.Spec.PoolRef.Kind == v1alpha1.PoolKindMachineDeployment {
		var machines clusterv1.MachineList
		err := m.List(ctx, &machines, client.InNamespace(b.Namespace),
			client.MatchingLabels{clusterv1.MachineDeploymentNameLabel: b.Status.Pool.Name})
		for i := range machines.Items {
			machine := &machines.Items[i]
			names.Add(machine.Name)
			names.Add(machine.Status.NodeRef.Name)
			names.AddInstance(machine.Spec.ProviderID)
		}
		return err
	}
	var machinePool clusterv1.MachinePool
	err := m.Client.Get(ctx, client.ObjectKey{Namespace: b.Namespace, Name: b.Status.Pool.Name}, &machinePool)
	for _, node := range machinePool.Status.NodeRefs {
		names.Add(node.Name)
	}
	for _, id := range machinePool.Spec.ProviderIDList {
		names.AddInstance(id)
	}
	return client.IgnoreNotFound(err)
}

// workloadClient reaches a binding's cluster.
func (m *management) workloadClient(ctx context.Context, b *v1alpha1.ScalerBinding) (kubernetes.Interface, error) {
	api, err := workload.Dial(ctx, m, client.ObjectKey{Namespace: b.Namespace, Name: b.Status.Cluster})
	if err != nil {
		return nil, err
	}
	return streamingClient(api.Config)
}

// streamingClient leaves it to the context to end a request, since a log that is followed has no end.
func streamingClient(config *rest.Config) (kubernetes.Interface, error) {
	config = rest.CopyConfig(config)
	config.Timeout = 0
	return kubernetes.NewForConfig(config)
}
