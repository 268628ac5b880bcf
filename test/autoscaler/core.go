package main

import (
	"cmp"
	"context"
	"strings"
	"time"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/cluster-autoscaler/pkg/clusterstate/scaleupfailures"
	"sigs.k8s.io/cluster-autoscaler/pkg/config"
	autoscalercontext "sigs.k8s.io/cluster-autoscaler/pkg/context"
	"sigs.k8s.io/cluster-autoscaler/pkg/core"
	"sigs.k8s.io/cluster-autoscaler/pkg/core/podlistprocessor"
	"sigs.k8s.io/cluster-autoscaler/pkg/core/scaledown/pdb"
	"sigs.k8s.io/cluster-autoscaler/pkg/core/utils"
	"sigs.k8s.io/cluster-autoscaler/pkg/debuggingsnapshot"
	"sigs.k8s.io/cluster-autoscaler/pkg/estimator"
	expanders "sigs.k8s.io/cluster-autoscaler/pkg/expander/factory"
	"sigs.k8s.io/cluster-autoscaler/pkg/loop"
	"sigs.k8s.io/cluster-autoscaler/pkg/metrics"
	"sigs.k8s.io/cluster-autoscaler/pkg/observers/loopstart"
	"sigs.k8s.io/cluster-autoscaler/pkg/processors"
	"sigs.k8s.io/cluster-autoscaler/pkg/resourcequotas"
	"sigs.k8s.io/cluster-autoscaler/pkg/simulator/clustersnapshot/predicate"
	"sigs.k8s.io/cluster-autoscaler/pkg/simulator/clustersnapshot/store"
	"sigs.k8s.io/cluster-autoscaler/pkg/simulator/drainability/rules"
	dra "sigs.k8s.io/cluster-autoscaler/pkg/simulator/dynamicresources/provider"
	"sigs.k8s.io/cluster-autoscaler/pkg/simulator/framework"
	simulator "sigs.k8s.io/cluster-autoscaler/pkg/simulator/options"
	"sigs.k8s.io/cluster-autoscaler/pkg/simulator/scheduling"
	"sigs.k8s.io/cluster-autoscaler/pkg/utils/backoff"
)

// autoscale loops until ctx ends.
func autoscale(ctx context.Context, o *config.AutoscalingOptions, client kubernetes.Interface, groups source) error {
	// Our providers describe no CSI node.
	o.CSINodeAwareSchedulingEnabled = false
	metrics.RegisterAll(false)
	watches := informers.NewSharedInformerFactory(client, 0)
	cloud := &provider{
		name: o.CloudProviderName, source: groups, limiter: autoscalercontext.NewResourceLimiterFromAutoscalingOptions(*o),
	}
	autoscaler, err := assemble(ctx, o, client, watches, cloud)
	if err != nil {
		return err
	}
	watches.Start(ctx.Done())
	watches.WaitForCacheSync(ctx.Done())
	if err := cmp.Or(cloud.Refresh(ctx), autoscaler.Start()); err != nil {
		return err
	}
	health := metrics.NewHealthCheck(o.MaxInactivityTime, o.MaxFailingTime, o.MaxStartupTime)
	for i := 0; ; i++ {
		loop.RunAutoscalerOnce(ctx, autoscaler, health, time.Now(), i)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(o.ScanInterval):
		}
	}
}

// assemble gives the core its default parts. The module's builder would also bring in the optional APIs.
func assemble(
	ctx context.Context, o *config.AutoscalingOptions, client kubernetes.Interface,
	watches informers.SharedInformerFactory, cloud *provider,
) (core.Autoscaler, error) {
	scheduler, err := framework.NewHandle(ctx, watches, o.SchedulerConfig, true, false)
	if err != nil {
		return nil, err
	}
	clients, expander := autoscalercontext.NewAutoscalingKubeClients(ctx, *o, client, watches), expanders.NewFactory()
	expander.RegisterDefaultExpanders(cloud, clients, client, o.ConfigNamespace, "", "")
	strategy, refusal := expander.Build(strings.Split(o.ExpanderNames, ","))
	if refusal != nil {
		return nil, refusal
	}
	limits := estimator.NewThresholdBasedEstimationLimiter([]estimator.Threshold{
		estimator.NewSngCapacityThreshold(), estimator.NewClusterCapacityThreshold(),
	})
	estimates, err := estimator.NewEstimatorBuilder(o.EstimatorName, limits, estimator.NewDecreasingPodOrderer(), nil,
		false)
	if err != nil {
		return nil, err
	}
	steps, failures, deletion := processors.DefaultProcessors(*o), scaleupfailures.NewRegistry(),
		simulator.NewNodeDeleteOptions(*o)
	steps.PodListProcessor = podlistprocessor.NewDefaultPodListProcessor(scheduling.ScheduleAnywhere)
	quotas := func(from resourcequotas.Provider) resourcequotas.TrackerOptions {
		return resourcequotas.TrackerOptions{
			QuotaProvider: from, CustomResourcesProcessor: steps.CustomResourcesProcessor,
			NodeFilter: utils.VirtualKubeletNodeFilter{},
		}
	}
	return core.NewStaticAutoscaler(*o, scheduler,
		predicate.NewPredicateSnapshot(store.NewDeltaSnapshotStore(), scheduler, true, o.PredicateParallelism, false, 0),
		clients, steps, []loopstart.Observer{failures}, cloud, strategy, estimates,
		backoff.NewIdBasedExponentialBackoff(o.InitialNodeGroupBackoffDuration, o.MaxNodeGroupBackoffDuration,
			o.NodeGroupBackoffResetTimeout),
		failures, debuggingsnapshot.NewDebuggingSnapshotter(false), pdb.NewBasicRemainingPdbTracker(), nil, deletion,
		rules.Default(deletion),
		dra.NewProviderFromInformers(watches), quotas(resourcequotas.NewCloudQuotasProvider(cloud)),
		quotas(resourcequotas.NewCloudMinProvider(cloud)),
		nil, nil), nil
}
