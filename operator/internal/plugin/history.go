package plugin

import (
	"context"
	"fmt"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/oncall"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	// sampledEvents is how many of the namespace's events are read to learn how long they last.
	sampledEvents = 500
	// workloadPatience keeps a cluster that is down from holding up an answer that can do without it.
	workloadPatience = 10 * time.Second
)

func (s *session) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "history BINDING",
		Short:             "Show a pool's recent resizes, changes of bounds and failures, oldest first",
		Example:           "  kubectl scalerbinding history gpu -n prod",
		Args:              oneBinding,
		ValidArgsFunction: s.completeNames(v1alpha1.GroupVersion.WithKind("ScalerBindingList")),
		RunE: s.connected(func(ctx context.Context, m *management, args []string) error {
			b, err := m.namedBinding(ctx, args[0])
			if err != nil {
				return err
			}
			var own, others corev1.EventList
			if err = m.List(ctx, &own, client.InNamespace(b.Namespace),
				client.MatchingFields{"involvedObject.uid": string(b.UID)}); err == nil {
				err = m.List(ctx, &others, client.InNamespace(b.Namespace), client.Limit(sampledEvents))
			}
			if err != nil {
				return fmt.Errorf("reading the events of namespace %s: %w", b.Namespace, err)
			}
			events, names, unseen := oncall.Events{Binding: own.Items, Others: others.Items}, oncall.Names{}, []string(nil)
			if scalers.PublishedFor(b.Spec.Scaler) != v1alpha1.ScalerClusterAutoscaler {
				unseen = append(unseen, fmt.Sprintf("This is what the operator saw. What %s did, and why, is in %s.",
					b.Spec.Scaler, scalersOwnRecord(b)))
			} else if events.Autoscaler, err = m.autoscalerEvents(ctx, b, names); err != nil {
				unseen = append(unseen, fmt.Sprintf("The autoscaler's own events cannot be read: %v", err))
			}
			now := time.Now()
			history := oncall.Tell(b, names, &events, now)
			if history.Unseen = unseen; s.output != "" {
				return s.encode(s.output, history)
			}
			p := s.page()
			p.history(history, &b.Status, now)
			return s.show(p)
		}),
	}
}

// autoscalerEvents returns those on the status ConfigMap of any autoscaler of the cluster, and fills in the names.
func (m *management) autoscalerEvents(
	ctx context.Context, b *v1alpha1.ScalerBinding, names oncall.Names,
) ([]corev1.Event, error) {
	if b.Status.Cluster == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, workloadPatience)
	defer cancel()
	if err := m.addNames(ctx, b, names); err != nil {
		return nil, err
	}
	cluster, err := m.workloadClient(ctx, b)
	if err != nil {
		return nil, err
	}
	list, err := cluster.CoreV1().Events(metav1.NamespaceAll).List(ctx, metav1.ListOptions{
		FieldSelector: "involvedObject.kind=ConfigMap,involvedObject.name=cluster-autoscaler-status",
	})
	return ptr.Deref(list, corev1.EventList{}).Items, err
}

// scalersOwnRecord says where a scaler tells of its decisions.
func scalersOwnRecord(b *v1alpha1.ScalerBinding) string {
	switch b.Spec.Scaler {
	case v1alpha1.ScalerAKS:
		return "the cluster-autoscaler category of the AKS cluster's diagnostic logs"
	case v1alpha1.ScalerGKE:
		return "the cluster autoscaler's visibility events in Cloud Logging"
	case v1alpha1.ScalerROSA:
		return "the control plane that Red Hat runs, and in the events of the pending pods"
	case v1alpha1.ScalerSpot:
		return "the Ocean cluster's log in Spot's console"
	}
	return "its log: kubectl scalerbinding logs " + b.Name + " -n " + b.Namespace + " --only-pool"
}

func (p *page) history(h *oncall.History, status *v1alpha1.ScalerBindingStatus, now time.Time) {
	p.paint(color.Bold, "%s", h.Binding)
	if status.Replicas != nil {
		p.printf("   size %d", *status.Replicas)
	}
	if status.MinReplicas != nil && status.MaxReplicas != nil {
		p.printf("   bounds %d..%d", *status.MinReplicas, *status.MaxReplicas)
	}
	p.printf("\n")
	for _, entry := range h.Entries {
		p.printf("%s  ", entry.Time.Format(time.RFC3339))
		if entry.Kind == oncall.KindFailure {
			p.paint(color.FgRed, "%-7s", entry.Kind)
		} else {
			p.printf("%-7s", entry.Kind)
		}
		p.printf("  %-10s  %s: %s", entry.Source, entry.Reason, entry.Message)
		if entry.Count > 1 {
			p.printf(" (the last of %d times)", entry.Count)
		}
		p.printf("\n")
	}
	if len(h.Entries) == 0 {
		p.printf("No resize, change of bounds or failure is on record.\n")
	}
	limit := "Events expire, by default after an hour. The operator's log goes further back."
	if h.Whole {
		limit = "That is when the binding was created."
	}
	p.printf("\nThis goes back %s, to %s. %s\n", duration.HumanDuration(now.Sub(h.Since)), h.Since.Format(time.RFC3339),
		limit)
	for _, unseen := range h.Unseen {
		p.printf("%s\n", unseen)
	}
}
