package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const manifest = `apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata: {name: gpu, namespace: prod}
spec:
  poolRef: {name: gpu}
  scaler: cluster-autoscaler`

const profile = `apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerProfile
metadata: {name: default, namespace: prod}
spec:
  clusterAutoscaler: ` + testbed.QuickAutoscaler

var bindingName = client.ObjectKey{Namespace: "prod", Name: "gpu"}

// story prints only what it has read back.
type story struct {
	bed     *testbed.Bed
	cluster *testbed.Cluster
	pool    *testbed.Pool
}

func (s *story) prepare(ctx context.Context) (err error) {
	heading("Starting the operator, and a workload cluster with an empty GPU pool")
	if err := s.bed.StartOperator(ctx, "--cloud-sync-period=5s", "--handover-period=5s"); err != nil {
		return err
	}
	if s.cluster, err = s.bed.NewCluster(ctx, "prod"); err != nil {
		return err
	}
	s.cluster.Scalers.UseRealScalers()
	if err := s.cluster.RunControllers(ctx); err != nil {
		return err
	}
	if s.pool, err = s.cluster.AddWorkers(ctx, "MachinePool", "gpu"); err != nil {
		return err
	}
	if err := s.pool.AwaitProvider(ctx); err != nil {
		return err
	}
	say("The scheduler, CAPA and the autoscaler's core are real. AWS is an emulator, and the test bed plays the kubelets.")
	say("Only the pool's KubeadmConfig has the label team=ml and the taint team=ml:NoSchedule.")
	say("A ScalerProfile cuts the autoscaler's waits from minutes to seconds.")
	return errors.Join(s.bed.Management.Manifest(ctx, profile), s.showSize(ctx))
}

func (s *story) bind(ctx context.Context) error {
	heading("Applying the binding")
	say(manifest)
	if err := s.applyBinding(ctx); err != nil {
		return err
	}
	pool, err := s.pool.Get(ctx)
	if err != nil {
		return err
	}
	heading("Marked: CAPA now follows the group's size")
	say(clusterv1.ReplicasManagedByAnnotation + ": " + pool.Annotations[clusterv1.ReplicasManagedByAnnotation])

	heading("Published: the group's tags say what a new node would look like")
	group, err := s.pool.Group(ctx)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(group.Tags)) {
		if name, ours := strings.CutPrefix(key, "k8s.io/cluster-autoscaler/node-template/"); ours {
			say(fmt.Sprintf("%-42s %s", name, group.Tags[key]))
		}
	}
	heading("Installed: one Helm release in the workload cluster")
	if err := show(ctx, s.cluster.Workload, "helm", "list", "-n", "kube-system"); err != nil {
		return err
	}
	return s.showBindings(ctx)
}

func (s *story) applyBinding(ctx context.Context) error {
	if err := s.bed.Management.Manifest(ctx, manifest); err != nil {
		return err
	}
	return await(ctx, "the binding to be Ready", func(ctx context.Context) (bool, error) {
		var binding v1alpha1.ScalerBinding
		err := s.bed.Management.Get(ctx, bindingName, &binding)
		return meta.IsStatusConditionTrue(binding.Status.Conditions, v1alpha1.ConditionReady), err
	})
}

func (s *story) cycle(ctx context.Context) error {
	for _, step := range []struct {
		pods  int
		title string
	}{
		{1, "Waking from zero: a pod selects team=ml, and asks for 3 CPUs and 50Gi of disk"},
		{3, "Growing: two more pods, each of which needs a node of its own"},
		{1, "Shrinking: two pods finish, and the autoscaler removes their nodes"},
		{0, "Back to zero: the last pod finishes"},
		{1, "Waking again"},
	} {
		heading(step.title)
		if err := s.cluster.RunJobs(ctx, step.pods); err != nil {
			return err
		}
		err := await(ctx, "the pool to follow its pods", func(ctx context.Context) (bool, error) {
			nodes, _ := s.pool.Nodes()
			busy, busyErr := s.cluster.BusyNodes(ctx)
			var binding v1alpha1.ScalerBinding
			pool, err := s.pool.Get(ctx)
			err = errors.Join(busyErr, err, s.bed.Management.Get(ctx, bindingName, &binding))
			counts := []int{
				len(nodes), len(busy), int(ptr.Deref(pool.Spec.Replicas, -1)), int(ptr.Deref(binding.Status.Replicas, -1)),
			}
			return slices.Min(counts) == step.pods && slices.Max(counts) == step.pods, err
		})
		if err = errors.Join(err, s.showSize(ctx), s.showBindings(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) handBack(ctx context.Context) error {
	heading("Deleting the binding just as the autoscaler grows the group to 3")
	if err := s.cluster.RunJobs(ctx, 3); err != nil {
		return err
	}
	if err := await(ctx, "the group to grow", func(ctx context.Context) (bool, error) {
		group, err := s.pool.Group(ctx)
		return err == nil && group.Desired == 3, err
	}); err != nil {
		return err
	}
	if err := show(ctx, s.bed.Management, "kubectl", "delete", "sb", "gpu", "-n", "prod", "--wait=false"); err != nil {
		return err
	}
	err := await(ctx, "the binding to go", func(ctx context.Context) (bool, error) {
		err := s.bed.Management.Get(ctx, bindingName, &v1alpha1.ScalerBinding{})
		return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
	})
	if err != nil {
		return err
	}
	pool, err := s.pool.Get(ctx)
	if err != nil {
		return err
	}
	if _, marked := pool.Annotations[clusterv1.ReplicasManagedByAnnotation]; marked || *pool.Spec.Replicas != 3 {
		return fmt.Errorf("the pool was not handed back at 3: it has %d replicas and the annotations %v", *pool.Spec.Replicas,
			pool.Annotations)
	}
	heading("Handed back: the mark is off, and no node was lost")
	return s.showSize(ctx)
}

func (s *story) stay(ctx context.Context) error {
	if err := s.applyBinding(ctx); err != nil {
		return err
	}
	kubectl, err := testbed.Tool("kubectl")
	if err != nil {
		return err
	}
	heading("The pool is bound again, and the test bed stays up until Ctrl-C. In another shell:")
	say(
		fmt.Sprintf(
			"export KUBECONFIG=%s PATH=%s:%s:$PATH\nkubectl scalerbinding status gpu -n prod\n\nThe workload cluster's "+
				"kubeconfig is %s\nAWS is at %s",
			s.bed.Management.Kubeconfig, testbed.Root("bin"), filepath.Dir(kubectl), s.cluster.Workload.Kubeconfig,
			s.bed.AWS.URL))
	<-ctx.Done()
	return nil
}

func (s *story) showSize(ctx context.Context) error {
	group, err := s.pool.Group(ctx)
	if err != nil {
		return err
	}
	pool, err := s.pool.Get(ctx)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("Auto Scaling group %s: desired %d, instances %d. MachinePool %s: spec.replicas %d.",
		group.Name, group.Desired, len(group.Instances), pool.Name, *pool.Spec.Replicas))
	return nil
}

func (s *story) showBindings(ctx context.Context) error {
	return s.plugin(ctx, "status", "-n", "prod")
}

func (s *story) plugin(ctx context.Context, args ...string) error {
	outcome, err := s.bed.RunPlugin(ctx, s.bed.Management, "", args...)
	say("$ kubectl scalerbinding " + strings.Join(args, " ") + "\n" + outcome.Out + outcome.Err)
	if err == nil && outcome.Code != 0 {
		err = fmt.Errorf("the plugin exited with %d", outcome.Code)
	}
	return err
}

func show(ctx context.Context, server *testbed.APIServer, tool string, args ...string) error {
	output, err := server.Run(ctx, tool, args...)
	say("$ " + tool + " " + strings.Join(args, " ") + "\n" + output)
	return err
}

func say(text string) {
	fmt.Println("    " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    "))
}

func await(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, done); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
