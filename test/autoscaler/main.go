// The autoscaler command is cluster-autoscaler's real core, with its own flags, and two small providers for the test
// bed.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	"sigs.k8s.io/cluster-autoscaler/pkg/config/flags"
	kube "sigs.k8s.io/cluster-autoscaler/pkg/utils/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

func main() {
	if err := run(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "autoscaler:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var given flags.AutoscalingFlags
	given.AddFlags(pflag.CommandLine)
	klog.InitFlags(nil)
	pflag.CommandLine.AddGoFlagSet(flag.CommandLine)
	pflag.Parse()
	log.SetLogger(klog.Background())
	options, err := given.Options()
	if err != nil {
		return err
	}
	var groups source
	switch options.CloudProviderName {
	case "aws":
		groups, err = newAWS(ctx, options.NodeGroups)
	case "clusterapi":
		groups, err = newClusterAPI(options.CloudConfig, options.NodeGroupAutoDiscovery)
	default:
		err = fmt.Errorf("there is no provider %q here; use aws or clusterapi", options.CloudProviderName)
	}
	if err != nil {
		return err
	}

	client := kube.CreateKubeClient(options.KubeClientOpts)
	ended := make(chan error, 2)
	go leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: options.ConfigNamespace, Name: "cluster-autoscaler"},
			Client:     client.CoordinationV1(),
			LockConfig: resourcelock.ResourceLockConfig{Identity: rand.String(10)},
		},
		// As upstream, a pod that is told to stop does not give its lease up.
		LeaseDuration: 15 * time.Second, RenewDeadline: 10 * time.Second, RetryPeriod: 2 * time.Second,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(ctx context.Context) { ended <- autoscale(ctx, &options, client, groups) },
			OnStoppedLeading: func() { ended <- nil },
		},
	})
	return <-ended
}
