package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/oncall"
)

// namesPeriod is how often a log that is followed looks for the pool's new nodes.
const namesPeriod = 5 * time.Second

// logsFlags are those of logs.
type logsFlags struct {
	follow, previous, timestamps, onlyPool bool
	tail                                   int64
	since                                  time.Duration
	pod                                    string
}

// podLog is a log that is not followed.
type podLog struct {
	Binding   string             `json:"binding"`
	Placement v1alpha1.Placement `json:"placement"`
	Pod       string             `json:"pod"`
	Previous  bool               `json:"previous"`
	Lines     []oncall.Line      `json:"lines"`
}

func (s *session) logsCommand() *cobra.Command {
	var flags logsFlags
	command := &cobra.Command{
		Use:   "logs BINDING",
		Short: "Print the log of a binding's scaler, from whichever cluster it runs in",
		Example: "  kubectl scalerbinding logs gpu -n prod --since 10m\n" +
			"  kubectl scalerbinding logs gpu -n prod --only-pool --follow",
		Args:              oneBinding,
		ValidArgsFunction: s.completeNames(v1alpha1.GroupVersion.WithKind("ScalerBindingList")),
	}
	command.RunE = s.connected(func(ctx context.Context, m *management, args []string) error {
		if flags.tail < -1 || flags.since < 0 {
			return errors.New("--tail must be -1 or more, and --since cannot be negative")
		}
		b, err := m.namedBinding(ctx, args[0])
		if err != nil {
			return err
		}
		found, err := s.findScalerPod(ctx, m, b, &flags)
		if err != nil {
			return err
		}
		if flags.follow && !command.Flags().Changed("timeout") {
			ctx = command.Context()
		}
		log := oncall.Log{Options: flags.options(found), Open: func(options *corev1.PodLogOptions) (io.ReadCloser, error) {
			return found.cluster.CoreV1().Pods(found.Namespace).GetLogs(found.Name, options).Stream(ctx)
		}}
		if flags.onlyPool {
			if log.Keep, err = m.poolFilter(ctx, b); err != nil {
				return err
			}
		}
		if err := s.printLog(b, found, &log, flags.timestamps); err != nil {
			return fmt.Errorf("reading the log of %s: %w", found, err)
		}
		return nil
	})
	set := command.Flags()
	set.BoolVarP(&flags.follow, "follow", "f", false, "Go on printing until the pod stops.")
	set.BoolVarP(&flags.previous, "previous", "p", false, "Print the log from before the last restart of a container.")
	set.BoolVar(&flags.timestamps, "timestamps", false, "Start each line with its time.")
	set.BoolVar(&flags.onlyPool, "only-pool", false, "Keep to the lines that name the pool's group or one of its nodes.")
	set.Int64Var(&flags.tail, "tail", -1, "How many of the last lines to print, or -1 for all.")
	set.DurationVar(&flags.since, "since", 0, "Print only the lines that are newer than this, such as 10m.")
	set.StringVar(&flags.pod, "pod", "", "One of the scaler's pods to read, in place of the leader.")
	return command
}

func (f *logsFlags) options(pod *scalerPod) corev1.PodLogOptions {
	options := corev1.PodLogOptions{Container: oncall.StatusOf(pod.Pod).Name}
	options.Previous = f.previous || oncall.Crashed(pod.Pod)
	if options.Follow = f.follow; f.tail >= 0 {
		options.TailLines = &f.tail
	}
	if f.since > 0 {
		options.SinceSeconds = new(int64(math.Ceil(f.since.Seconds())))
	}
	return options
}

// poolFilter picks the lines about a pool. It remembers the nodes that go while it is in use, and learns those that
// come.
func (m *management) poolFilter(ctx context.Context, b *v1alpha1.ScalerBinding) (func(oncall.Line) bool, error) {
	names, read := oncall.Names{}, time.Now()
	if err := m.addNames(ctx, b, names); err != nil {
		return nil, fmt.Errorf("reading the nodes of ScalerBinding %s: %w", b.Name, err)
	}
	return func(line oncall.Line) bool {
		if time.Since(read) > namesPeriod {
			_ = m.addNames(ctx, b, names) // The names so far will do until the next try.
			read = time.Now()
		}
		return names.In(line.Text)
	}, nil
}

func (s *session) printLog(b *v1alpha1.ScalerBinding, pod *scalerPod, log *oncall.Log, timestamps bool) error {
	whole := podLog{
		Binding: b.Namespace + "/" + b.Name, Placement: pod.placement, Pod: pod.Namespace + "/" + pod.Name,
		Previous: log.Options.Previous, Lines: []oncall.Line{},
	}
	follow, count := log.Options.Follow, 0
	err := log.Read(func(line oncall.Line) (err error) {
		switch count++; {
		case s.output == "" && timestamps:
			_, err = fmt.Fprintln(s.Out, line.Time.Format(time.RFC3339Nano), harmless(line.Text))
		case s.output == "":
			_, err = fmt.Fprintln(s.Out, harmless(line.Text))
		case !follow:
			whole.Lines = append(whole.Lines, line)
		case s.output == "json":
			err = json.NewEncoder(s.Out).Encode(line)
		default:
			err = s.encode(s.output, []oncall.Line{line})
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case follow:
		s.warn("note: the log has ended; run this again for the pod that leads now")
		return nil
	case count == 0 && log.Keep != nil:
		s.warn("note: no line names the pool's group or one of its nodes; leave out --only-pool to see them all")
	}
	if s.output == "" {
		return nil
	}
	return s.encode(s.output, whole)
}
