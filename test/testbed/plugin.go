package testbed

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// Outcome is how a command ended.
type Outcome struct {
	Out, Err string
	Code     int
}

// RunPlugin runs the built plugin through kubectl, as a server's admin, with input on its standard input.
func (b *Bed) RunPlugin(ctx context.Context, server *APIServer, input string, args ...string) (Outcome, error) {
	kubectl, err := Tool("kubectl")
	if err != nil {
		return Outcome{}, err
	}
	command := exec.CommandContext(ctx, kubectl, append([]string{"scalerbinding"}, args...)...)
	command.Env = slices.Concat([]string{"KUBECONFIG=" + server.Kubeconfig, "HOME=" + server.dir, "PATH=" + Root("bin")},
		b.AWS.Env(b.AWS.Front.URL), b.AWS.outside.interception())
	var output, complaints strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &output, &complaints
	err = command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return Outcome{Out: output.String(), Err: complaints.String(), Code: command.ProcessState.ExitCode()}, err
}
