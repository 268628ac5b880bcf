package plugin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
)

// planFlags are those of plan.
type planFlags struct {
	paths, deleted                            []string
	operatorNamespace, capaNamespace, spotURL string
	details, allowUnknown                     bool
	concurrency                               int
}

func (s *session) planCommand() *cobra.Command {
	var flags planFlags
	command := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Show every write that applying bindings, sets and profiles would cause",
		Long: "Show every write that applying bindings, sets and profiles would cause, as a diff against what is live, " +
			"or the refusal. For a ScalerBindingSet or a ClusterScalerProfile, it sums up the fleet first.\n" +
			"It works before the operator is installed. It exits with 0 for no change, 1 for changes, " +
			"and 2 for a refusal or an error.",
		Example: "  kubectl scalerbinding plan -f bindings.yaml\n  kustomize build prod | kubectl scalerbinding plan -f -\n" +
			"  kubectl scalerbinding plan -f fleet/ --details\n  kubectl scalerbinding plan --delete scalerbindingset/workers",
		Args: cobra.NoArgs,
	}
	command.RunE = s.connected(func(ctx context.Context, m *management, _ []string) error {
		in, err := s.inputs(ctx, m, &flags)
		if err != nil {
			return err
		}
		options, err := m.operatorOptions(ctx, flags.operatorNamespace)
		if err != nil {
			s.warn("warning: the operator's own settings cannot be read, so the defaults are used: %v", err)
		}
		options.CAPANamespace = cmp.Or(flags.capaNamespace, options.CAPANamespace)
		options.SpotURL = cmp.Or(flags.spotURL, options.SpotURL)
		planner := plan.Planner{
			Live: func() plan.Reader { return &snapshot{Client: m.Client} }, Config: m.config, Options: &options,
			Scope: plan.Scope{Namespace: m.namespace, Only: m.chosen}, Concurrency: flags.concurrency,
			ClusterTimeout: s.timeout,
		}
		// No default for the whole command suits fleets of every size.
		if in.ForFleet() && !command.Flags().Changed("timeout") {
			ctx = command.Context()
		}
		made, err := planner.Make(ctx, &in.Inputs)
		if err != nil {
			return inManagement(err)
		}
		for _, verdicts := range [][]plan.Verdict{made.Verdicts, ptr.Deref(made.AfterUninstall, plan.Preview{}).Verdicts} {
			for i := range verdicts {
				namespace, _, _ := strings.Cut(verdicts[i].Binding, "/")
				m.excuse(ctx, &verdicts[i], in.others[namespace])
			}
		}
		return s.printPlan(made, &flags)
	})
	addFilesFlag(command, &flags.paths, "The files to plan. Other kinds in them are passed over.")
	command.Flags().StringSliceVar(&flags.deleted, "delete", nil,
		"Plan the deletion of scalerbindingset/NAME or clusterscalerprofile/NAME.")
	command.MarkFlagsOneRequired("filename", "delete")
	command.Flags().BoolVar(&flags.details, "details", false,
		"For a fleet, name every pool and cluster, and print every diff.")
	command.Flags().BoolVar(&flags.allowUnknown, "allow-unknown", false,
		"For a fleet, exit with 1 and not 2 for clusters that could not be read.")
	command.Flags().IntVar(&flags.concurrency, "concurrency", 16, "How many of a fleet's clusters are planned at once.")
	command.Flags().StringVar(&flags.capaNamespace, "capa-namespace", "",
		"CAPA's namespace. Unset, it is the installed operator's setting, or capa-system.")
	command.Flags().StringVar(&flags.spotURL, "spot-api-url", "",
		"The base URL of Spot's API. Unset, it is the installed operator's setting, or Spot's own.")
	command.Flags().StringVar(&flags.operatorNamespace, "operator-namespace", "scalerbinding-system",
		"Where to look for the operator, whose images and flags bear on the plan.")
	return command
}

func (s *session) inputs(ctx context.Context, m *management, flags *planFlags) (*files, error) {
	if flags.concurrency < 1 {
		return nil, errors.New("--concurrency must be at least 1")
	}
	in, err := s.applied(ctx, m, flags.paths)
	if err != nil {
		return nil, err
	}
	for _, argument := range flags.deleted {
		if err := in.addDeletion(argument); err != nil {
			return nil, err
		}
	}
	if in.Empty() {
		return nil, errNothingIn(flags.paths)
	}
	return in, nil
}

func (s *session) printPlan(made *plan.Plan, flags *planFlags) (err error) {
	for _, unseen := range made.Unseen {
		s.warn("warning: %s", unseen)
	}
	switch {
	case s.output != "":
		err = s.encode(s.output, made)
	case made.Fleet != nil:
		err = s.printSummary(made, flags.details)
	case made.AfterUninstall != nil:
		err = s.printPreview(made)
	default:
		err = s.printDiff(made)
	}
	if code := exitCode(made, flags.allowUnknown); err == nil && code != 0 {
		return exit(code)
	}
	return err
}

func exitCode(made *plan.Plan, allowUnknown bool) int {
	fleet := cmp.Or(made.Fleet, &plan.Fleet{})
	// These are the set's own refusals. One of a binding has a verdict, which the files may have excused.
	refused := slices.ContainsFunc(fleet.Pools, func(entry plan.Pool) bool { return entry.RefusedBySet() })
	waits := len(fleet.Paused) > 0 && fleet.Edited() ||
		slices.ContainsFunc(fleet.Pools, func(entry plan.Pool) bool { return entry.Action == plan.Waiting })
	for _, verdict := range slices.Concat(made.Verdicts, ptr.Deref(made.AfterUninstall, plan.Preview{}).Verdicts) {
		refused, waits = refused || verdict.Refused, waits || verdict.Waits
	}
	switch {
	case refused || len(fleet.Unknown) > 0 && !allowUnknown:
		return exitFailed
	// What waits will cause writes that cannot be shown yet.
	case len(made.Changes) > 0 || waits || len(fleet.Unknown) > 0:
		return exitDifferent
	}
	return 0
}

// printPreview shows what happens now, and then what happens once another scaler has gone.
func (s *session) printPreview(made *plan.Plan) error {
	if err := s.printDiff(made); err != nil {
		return err
	}
	p := s.page()
	p.paint(color.Bold, "# Once the scaler that the operator did not install has been uninstalled:")
	p.printf("\n")
	after := made.AfterUninstall
	return cmp.Or(s.show(p), s.printDiff(&plan.Plan{Changes: after.Changes, Verdicts: after.Verdicts}))
}

func (s *session) printDiff(made *plan.Plan) error {
	p := s.page()
	for _, change := range made.Changes {
		var sides [2][]byte
		for i, side := range []any{change.Before, change.After} {
			if side == nil {
				continue
			}
			var err error
			if sides[i], err = yaml.Marshal(side); err != nil {
				return err
			}
		}
		name := change.Kind + " " + change.Name
		if change.SecondAutoscaler != "" {
			name += " (the second autoscaler, in mode " + string(change.SecondAutoscaler) + ")"
		}
		for line := range strings.Lines(udiff.Unified("live: "+name, "planned: "+name, string(sides[0]), string(sides[1]))) {
			switch {
			case strings.HasPrefix(line, "--- live"), strings.HasPrefix(line, "+++ planned"):
				p.paint(color.Bold, "%s", line)
			case line[0] == '-':
				p.paint(color.FgRed, "%s", line)
			case line[0] == '+':
				p.paint(color.FgGreen, "%s", line)
			default:
				p.printf("%s", line)
			}
		}
	}
	err := s.show(p)
	for _, verdict := range made.Verdicts {
		s.warn("%s: ScalerBinding %s: %s: %s", map[bool]string{true: "refused", false: "note"}[verdict.Refused],
			verdict.Binding, verdict.Reason, verdict.Message)
	}
	return err
}
