package main

import (
	"context"
	"fmt"
	"maps"
	"os"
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
	s.pool, err = s.cluster.AddPool(ctx, "gpu", testbed.PoolSpec{
		Replicas:       ptr.To[int32](0),
		Infrastructure: "awsLaunchTemplate: {instanceType: g4dn.xlarge, rootVolume: {size: 100}}",
		Bootstrap: `joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: team=ml}],
			taints: [{key: gpu, value: "true", effect: NoSchedule}]}}`,
	})
	if err != nil {
		return err
	}
	if err := s.pool.AwaitProvider(ctx); err != nil {
		return err
	}
	if os.Getenv("CLUSTER_AUTOSCALER_BIN") == "" {
		say("No container can run here, so a stand-in acts for cluster-autoscaler. CLUSTER_AUTOSCALER_BIN names a real one.")
	}
	return s.showSize(ctx)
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

func (s *story) wake(ctx context.Context) error {
	heading("Woken from zero: a pod asks for a GPU, 50Gi of disk and the label team=ml")
	err := s.cluster.AddPendingPod(ctx, "train", `{nodeSelector: {team: ml}, tolerations: [{key: gpu, operator: Exists}],
		containers: [{name: train, image: train, resources: {limits: {nvidia.com/gpu: 1, ephemeral-storage: 50Gi}}}]}`)
	if err != nil {
		return err
	}
	if err := s.plugin(ctx, "why", "prod", "-n", "prod", "--pod", "default/train"); err != nil {
		return err
	}
	err = await(ctx, "spec.replicas to follow the group", func(ctx context.Context) (bool, error) {
		pool, err := s.pool.Get(ctx)
		return ptr.Deref(pool.Spec.Replicas, 0) > 0, err
	})
	if err != nil {
		return err
	}
	heading("Mirrored: spec.replicas has followed the group")
	if err := s.showSize(ctx); err != nil {
		return err
	}
	return s.showBindings(ctx)
}

func (s *story) handBack(ctx context.Context) error {
	heading("Growing the group to 3, and deleting the binding at the same moment")
	if err := s.bed.AWS.Resize(ctx, s.pool.GroupName, 3); err != nil {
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
		return fmt.Errorf("the pool was not handed back at 3: it has %d replicas and the annotations %v", *pool.Spec.Replicas, pool.Annotations)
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
	say(fmt.Sprintf("export KUBECONFIG=%s PATH=%s:%s:$PATH\nkubectl scalerbinding status gpu -n prod\n\nThe workload cluster's kubeconfig is %s\nAWS is at %s",
		s.bed.Management.Kubeconfig, testbed.Root("bin"), filepath.Dir(kubectl), s.cluster.Workload.Kubeconfig, s.bed.AWS.URL))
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
