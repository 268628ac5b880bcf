package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// gaugeWidth is the number of cells between a pool's bounds.
const gaugeWidth = 11

func (s *session) statusCommand() *cobra.Command {
	var everywhere, summary bool
	command := &cobra.Command{
		Use:   "status [BINDING]",
		Short: "Show the fleet as a tree, or one binding with the shape of its nodes",
		Example: "  kubectl scalerbinding status -A\n  kubectl scalerbinding status -A --summary\n" +
			"  kubectl scalerbinding status gpu -n prod",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: s.completeNames(v1alpha1.GroupVersion.WithKind("ScalerBindingList")),
		RunE: s.connected(func(ctx context.Context, m *management, args []string) error {
			switch {
			case len(args) == 0 && everywhere:
				return s.printFleet(ctx, m, metav1.NamespaceAll, summary)
			case len(args) == 0:
				return s.printFleet(ctx, m, m.namespace, summary)
			case everywhere:
				return errors.New("a binding cannot be named across all namespaces; use -n")
			}
			return s.printBinding(ctx, m, args[0])
		}),
	}
	command.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "Show the bindings in every namespace.")
	command.Flags().BoolVar(&summary, "summary", false, "Show only the sets and the ClusterScalerProfiles.")
	return command
}

func asItem(binding *v1alpha1.ScalerBinding) *v1alpha1.ScalerBinding {
	binding.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ScalerBinding"))
	binding.ManagedFields = nil
	return binding
}

func (s *session) printFleet(ctx context.Context, m *management, namespace string, summary bool) error {
	bindings, err := m.bindings(ctx, namespace)
	if err != nil {
		return err
	}
	all, err := readFleet(ctx, m, bindings, namespace == metav1.NamespaceAll)
	if err != nil {
		return err
	}
	for _, unseen := range all.Unseen {
		s.warn("note: %s", unseen)
	}
	switch {
	case summary:
		all.Items = []v1alpha1.ScalerBinding{}
		if len(all.Sets)+len(all.ClusterProfiles)+len(all.Unseen) == 0 && s.output == "" {
			s.warn("There are no ScalerBindingSets or ClusterScalerProfiles to show.")
		}
	case s.output != "":
	case len(bindings) == 0 && namespace != metav1.NamespaceAll:
		s.warn("There are no bindings in namespace %s. -A looks in all.", namespace)
	case len(bindings) == 0:
		s.warn("There are no bindings.")
	}
	if s.output != "" {
		return s.encode(s.output, all)
	}
	p := s.page()
	p.fleet(all)
	p.tree(all.Items)
	return s.show(p)
}

func (s *session) printBinding(ctx context.Context, m *management, name string) error {
	var binding v1alpha1.ScalerBinding
	if err := m.Get(ctx, client.ObjectKey{Namespace: m.namespace, Name: name}, &binding); meta.IsNoMatchError(err) {
		return errNotInstalled
	} else if err != nil {
		return fmt.Errorf("namespace %s: %w", m.namespace, err)
	}
	if s.output != "" {
		return s.encode(s.output, asItem(&binding))
	}
	p := s.page()
	p.tree([]v1alpha1.ScalerBinding{binding})
	p.details(&binding)
	return s.show(p)
}

// runs splits sorted bindings wherever their key changes.
func runs(
	bindings []v1alpha1.ScalerBinding, key func(*v1alpha1.ScalerBinding) string,
) (all [][]v1alpha1.ScalerBinding) {
	for start, i := 0, 1; i <= len(bindings); i++ {
		if i == len(bindings) || key(&bindings[i]) != key(&bindings[start]) {
			all, start = append(all, bindings[start:i]), i
		}
	}
	return all
}

func clusterOf(b *v1alpha1.ScalerBinding) string {
	return b.Namespace + "/" + cmp.Or(b.Status.Cluster, "(no cluster)")
}

// branch returns what starts an item's line, and what starts the lines under it.
func branch(i, count int) (own, under string) {
	if i == count-1 {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func (p *page) tree(bindings []v1alpha1.ScalerBinding) {
	slices.SortFunc(bindings, func(a, b v1alpha1.ScalerBinding) int {
		return cmp.Or(cmp.Compare(clusterOf(&a), clusterOf(&b)), cmp.Compare(a.Name, b.Name))
	})
	width := 0
	for i := range bindings {
		width = max(width, len(bindings[i].Name))
	}
	for _, cluster := range runs(bindings, clusterOf) {
		p.paint(color.Bold, "%s", clusterOf(&cluster[0]))
		p.printf("\n")
		scalerOf := scalerNames(cluster)
		slices.SortStableFunc(cluster, func(a, b v1alpha1.ScalerBinding) int {
			return cmp.Compare(scalerOf(&a), scalerOf(&b))
		})
		byScaler := runs(cluster, scalerOf)
		for i, pools := range byScaler {
			own, margin := branch(i, len(byScaler))
			p.printf("%s%s%s%s\n", own, scalerOf(&pools[0]), whereItRuns(pools), turnOf(pools))
			for j := range pools {
				own, under := branch(j, len(pools))
				p.printf("%s%s%-*s ", margin, own, width, pools[j].Name)
				p.pool(&pools[j], margin+under+"  ")
			}
		}
	}
}

func whereItRuns(pools []v1alpha1.ScalerBinding) string {
	if pools[0].Spec.Scaler == v1alpha1.ScalerExternal {
		return ", which someone else runs and the operator does not check on"
	}
	for i := range pools {
		if scaler := pools[i].Status.Scaler; scaler != nil {
			return fmt.Sprintf(" in the %s cluster's %s", strings.ToLower(string(scaler.Placement)), scaler.Namespace)
		}
	}
	return ""
}

func (p *page) pool(binding *v1alpha1.ScalerBinding, margin string) {
	status := &binding.Status
	size := status.Replicas
	if status.LinkedGroup != nil {
		size = status.LinkedGroup.Nodes
	}
	number := func(count *int32) string {
		if count == nil {
			return "?"
		}
		return fmt.Sprint(*count)
	}
	p.printf("%3s %s %-3s  size %-3s  ", number(status.MinReplicas), gauge(status.MinReplicas, size, status.MaxReplicas),
		number(status.MaxReplicas), number(size))

	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || status.ObservedGeneration != binding.Generation {
		ready = &metav1.Condition{Reason: v1alpha1.ReasonPending, Message: "the operator has yet to act on this spec"}
	}
	switch {
	case ready.Reason == v1alpha1.ReasonReady:
		p.paint(color.FgGreen, "Ready")
	case ready.Status == metav1.ConditionTrue:
		p.paint(color.FgYellow, "Ready, %s", ready.Reason)
	case meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled):
		p.paint(color.FgRed, "%s", ready.Reason)
	default:
		p.paint(color.FgYellow, "%s", ready.Reason)
	}
	p.printf("%s\n", scheduleOf(status.Schedule))
	if ready.Reason != v1alpha1.ReasonReady {
		p.indented(margin, ready.Message)
	}
}

// gauge draws a size between its bounds. Only a size that is at a bound is drawn at that end.
func gauge(minimum, size, maximum *int32) string {
	cells := slices.Repeat([]string{"─"}, gaugeWidth)
	cells[0], cells[gaugeWidth-1] = "├", "┤"
	switch {
	case minimum == nil || size == nil || maximum == nil:
	case *size > *maximum:
		cells[gaugeWidth-1] = "▶"
	case *size < *minimum:
		cells[0] = "◀"
	case *size == *maximum:
		cells[gaugeWidth-1] = "●"
	case *size == *minimum:
		cells[0] = "●"
	default:
		cells[max(1, int(*size-*minimum)*(gaugeWidth-1)/int(*maximum-*minimum))] = "●"
	}
	return strings.Join(cells, "")
}

func scheduleOf(schedule *v1alpha1.ScheduleStatus) string {
	const layout = "Mon 2 Jan 15:04 MST"
	switch {
	case schedule == nil:
		return ""
	case schedule.NextChange != nil && schedule.Active != "":
		return fmt.Sprintf("  (%s until %s)", schedule.Active, schedule.NextChange.Local().Format(layout))
	case schedule.NextChange != nil:
		return fmt.Sprintf("  (%s from %s)", schedule.Next, schedule.NextChange.Local().Format(layout))
	case schedule.Active != "":
		return fmt.Sprintf("  (%s)", schedule.Active)
	}
	return ""
}
