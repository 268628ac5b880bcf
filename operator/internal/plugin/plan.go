package plugin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
)

func (s *session) planCommand() *cobra.Command {
	var paths []string
	var operatorNamespace, capaNamespace, spotURL string
	command := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Show every write that applying bindings and profiles would cause",
		Long: "Show every write that applying bindings and profiles would cause, as a diff against what is live, " +
			"or the refusal.\n" +
			"It works before the operator is installed. It exits with 0 for no change, 1 for changes, " +
			"and 2 for a refusal or an error.",
		Example: "  kubectl scalerbinding plan -f bindings.yaml\n  kustomize build prod | kubectl scalerbinding plan -f -",
		Args:    cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, m *management, _ []string) error {
			inputs, err := s.applied(ctx, m, paths)
			if err == nil {
				inputs, err = s.spread(ctx, m, inputs)
			}
			if err != nil {
				return err
			}
			options, err := m.operatorOptions(ctx, operatorNamespace)
			if err != nil {
				s.warn("warning: the operator's own settings cannot be read, so the defaults are used: %v", err)
			}
			options.CAPANamespace, options.SpotURL = cmp.Or(capaNamespace, options.CAPANamespace), cmp.Or(spotURL,
				options.SpotURL)
			whole := plan.Plan{Changes: []plan.Change{}, Verdicts: []plan.Verdict{}}
			for _, in := range inputs {
				part, err := plan.Make(ctx, m, m.config, &options, &in.Inputs)
				if err = cmp.Or(m.denied(), err); err != nil {
					return inManagement(err)
				}
				for i := range part.Verdicts {
					m.excuse(ctx, &part.Verdicts[i], in.others)
				}
				whole.Changes, whole.Verdicts = append(whole.Changes, part.Changes...), append(whole.Verdicts, part.Verdicts...)
			}
			return s.printPlan(&whole)
		}),
	}
	addFilesFlag(command, &paths, "The files to plan. Other kinds in them are passed over.")
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	command.Flags().StringVar(&capaNamespace, "capa-namespace", "",
		"CAPA's namespace. Unset, it is the installed operator's setting, or capa-system.")
	command.Flags().StringVar(&spotURL, "spot-api-url", "",
		"The base URL of Spot's API. Unset, it is the installed operator's setting, or Spot's own.")
	command.Flags().StringVar(&operatorNamespace, "operator-namespace", "scalerbinding-system",
		"Where to look for the operator, whose images and flags bear on the plan.")
	return command
}

func (s *session) printPlan(made *plan.Plan) (err error) {
	if s.output != "" {
		err = s.encode(s.output, made)
	} else {
		err = s.printDiff(made)
	}
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(made.Verdicts, func(verdict plan.Verdict) bool { return verdict.Refused }):
		return exit(exitFailed)
	// A binding that waits will cause writes that cannot be shown yet.
	case len(made.Changes) > 0 ||
		slices.ContainsFunc(made.Verdicts, func(verdict plan.Verdict) bool { return verdict.Waits }):
		return exit(exitDifferent)
	}
	return nil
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
