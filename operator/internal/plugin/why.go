package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/manifest"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/why"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// explanation is what every bound pool has to say of one pod.
type explanation struct {
	Subject       string       `json:"subject"`
	Pools         []why.Answer `json:"pools"`
	NotConsidered string       `json:"notConsidered"`
}

func (s *session) whyCommand() *cobra.Command {
	var paths []string
	var podName string
	command := &cobra.Command{
		Use:   "why CLUSTER (-f FILE | --pod NAMESPACE/NAME)",
		Short: "Say which pools could wake for a pod, and what stands in the way of the others",
		Example: "  kubectl scalerbinding why prod -n prod --pod ml/train-0\n  kubectl scalerbinding why prod -n " +
			"prod -f job.yaml",
		Args:              oneCluster,
		ValidArgsFunction: s.completeClusters(),
		RunE: s.connected(func(ctx context.Context, m *management, args []string) error {
			cluster, err := m.cluster(ctx, args[0])
			if err != nil {
				return err
			}
			bindings, err := m.bindings(ctx, cluster.Namespace)
			if err != nil {
				return err
			}
			bindings = slices.DeleteFunc(bindings, func(b v1alpha1.ScalerBinding) bool {
				return b.Status.Cluster != cluster.Name
			})
			if len(bindings) == 0 {
				return fmt.Errorf("no pool of Cluster %s is bound; `kubectl scalerbinding generate %[1]s` writes bindings",
					cluster.Name)
			}
			api, unreachable := workload.Dial(ctx, m, client.ObjectKeyFromObject(cluster))
			subjects, err := s.subjects(ctx, paths, podName, api, unreachable)
			if err != nil {
				return err
			}
			var all []explanation
			for _, subject := range subjects {
				if unreachable == nil {
					unreachable = subject.Surround(ctx, api)
				}
				one := explanation{Subject: subject.Name, NotConsidered: why.NotConsidered}
				if unreachable != nil {
					one.NotConsidered += fmt.Sprintf("; nor DaemonSets and volumes, since the workload cluster cannot be read (%v)",
						unreachable)
				}
				for i := range bindings {
					scaler := s.scalers[scalers.PublishedFor(bindings[i].Spec.Scaler)]
					one.Pools = append(one.Pools, why.Explain(subject, &bindings[i], scaler))
				}
				nameAutoscalers(one.Pools, bindings)
				all = append(all, one)
			}
			return s.printExplanations(all)
		}),
	}
	addFilesFlag(command, &paths, "Files with pods, Deployments, StatefulSets, ReplicaSets, Jobs or CronJobs.")
	command.Flags().StringVar(&podName, "pod", "", "A pod in the workload cluster, as NAMESPACE/NAME.")
	command.MarkFlagsOneRequired("filename", "pod")
	command.MarkFlagsMutuallyExclusive("filename", "pod")
	return command
}

func (s *session) subjects(
	ctx context.Context, paths []string, podName string, api *workload.API, unreachable error,
) (subjects []*why.Subject, _ error) {
	if len(paths) == 0 {
		namespace, name, _ := strings.Cut(podName, "/")
		if namespace == "" || name == "" {
			return nil, fmt.Errorf("--pod is %q; give the pod's namespace in the workload cluster too, as NAMESPACE/NAME",
				podName)
		}
		if unreachable != nil {
			return nil, unreachable
		}
		pod := &corev1.Pod{}
		if err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, pod); err != nil {
			return nil, fmt.Errorf("namespace %s of the workload cluster: %w", namespace, err)
		}
		if pod.Spec.NodeName != "" {
			s.warn("note: the pod is on node %s already, so it wakes nothing; this is what would happen to one like it",
				pod.Spec.NodeName)
		}
		return []*why.Subject{{Name: "Pod " + podName, Pod: pod}}, nil
	}
	objects, err := manifest.Read(paths, s.In)
	for i := 0; err == nil && i < len(objects); i++ {
		var subject *why.Subject
		if subject, err = why.FromManifest(&objects[i]); subject != nil {
			subjects = append(subjects, subject)
		}
	}
	if err == nil && len(subjects) == 0 {
		err = fmt.Errorf("there is no Pod, Deployment, StatefulSet, ReplicaSet, Job or CronJob in %s",
			strings.Join(paths, ", "))
	}
	return subjects, err
}

func (s *session) printExplanations(all []explanation) error {
	if s.output != "" {
		return s.encode(s.output, all)
	}
	p := s.page()
	for _, one := range all {
		p.paint(color.Bold, "%s", one.Subject)
		p.printf("\n")
		for _, answer := range one.Pools {
			switch answer.CouldWake {
			case why.Yes:
				p.paint(color.FgGreen, "  ✓ %s could wake", answer.Binding)
			case why.No:
				p.paint(color.FgRed, "  ✗ %s", answer.Binding)
			case why.Unknown:
				p.paint(color.FgYellow, "  ? %s", answer.Binding)
			}
			if answer.Autoscaler != "" {
				p.printf(" (the autoscaler in mode %s)", answer.Autoscaler)
			}
			p.printf("\n")
			for _, obstacle := range answer.Obstacles {
				p.indented("      ", obstacle.Kind+": "+obstacle.Detail)
			}
			for _, note := range answer.Notes {
				p.indented("      ", "note: "+note)
			}
		}
		p.printf("\n")
	}
	p.printf("Not considered: %s.\n", all[len(all)-1].NotConsidered)
	return s.show(p)
}
