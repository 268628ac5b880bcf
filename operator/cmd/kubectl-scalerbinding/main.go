// The kubectl-scalerbinding command shows what the operator does and would do. It never writes.
package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	_ "time/tzdata" // Schedules must mean here what they mean to the operator.

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // A kubeconfig that works for kubectl works here.
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/operator/internal/plugin"
)

func main() {
	// The controllers' own logs say nothing that the output does not.
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	args := os.Args[1:]
	// kubectl asks a program of this name for completions.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	os.Exit(
		plugin.Run(context.Background(), args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
}
