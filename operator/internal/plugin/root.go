// Package plugin is the kubectl plugin's commands.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/version"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// The exit codes are those of kubectl diff.
const (
	exitDifferent = 1
	exitFailed    = 2
)

// exit ends a command that has already said all that it has to.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

// session is what the commands share.
type session struct {
	genericiooptions.IOStreams
	flags   *genericclioptions.ConfigFlags
	output  string
	timeout time.Duration
	// scalers are only asked about themselves, so they have the default settings.
	scalers map[v1alpha1.Scaler]scalers.Scaler
	// external is the flag of generate.
	external bool
	// migration is the running autoscaler that generate has found, if it has found one.
	migration *migration
}

// Run runs a command line, and returns its exit code.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	byName, err := app.Scalers(new(app.Defaults()))
	cobra.CheckErr(err)
	s := &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true), scalers: byName}
	root := &cobra.Command{
		Use:           "kubectl-scalerbinding",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl scalerbinding"},
		Short:         "See what the ScalerBinding operator does, and would do. Nothing is ever written.",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	s.flags.AddFlags(root.PersistentFlags())
	root.PersistentFlags().VarP(&choice{&s.output, formats}, "output", "o", "The output format: json or yaml.")
	root.PersistentFlags().DurationVar(&s.timeout, "timeout", 2*time.Minute, "How long the whole command may take.")
	root.AddCommand(s.statusCommand(), s.planCommand(), s.whyCommand(), s.generateCommand(), s.iamCommand(),
		s.logsCommand(), s.historyCommand())
	s.completeFlags(root)
	root.SetArgs(args)
	root.SetIn(s.In)
	root.SetOut(s.Out)
	root.SetErr(s.ErrOut)

	err = root.ExecuteContext(ctx)
	if code, said := errors.AsType[exit](err); said {
		return int(code)
	} else if err != nil {
		s.warn("error: %v", err)
		return exitFailed
	}
	return 0
}

// connected makes a command of a function that needs the management cluster.
func (s *session) connected(
	run func(ctx context.Context, m *management, args []string) error,
) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(command.Context(), s.timeout)
		defer cancel()
		m, err := connect(s.flags)
		if err != nil {
			return err
		}
		return run(ctx, m, args)
	}
}

// oneCluster says what is missing, where cobra would only count.
func oneCluster(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one Cluster: %s", command.UseLine())
	}
	return nil
}
