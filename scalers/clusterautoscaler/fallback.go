package clusterautoscaler

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	failedMachineTimeout = "failedMachineTimeout"
	// azureFastDelete makes the provider give up at once on a machine that has failed and is not running.
	azureFastDelete = "AZURE_ENABLE_FAST_DELETE_ON_FAILED_PROVISIONING"
)

func readsProvisionTime(running string) bool {
	v, known := parseVersion(running)
	return !known || v.has(annotatedOptions)
}

// heldForFallback reports bounds that the operator may be holding at the pool's size.
func heldForFallback(pool *scalers.Pool, reported *healthStatus) bool {
	size := max(pool.Min, ptr.Deref(reported.CloudProviderTarget, 0))
	return slices.Contains(pool.OptionFields, failedMachineTimeout) &&
		ptr.Equal(reported.MinSize, &size) && ptr.Equal(reported.MaxSize, &size)
}

// wantsAzureFastDelete takes priorities as the request for a fallback, since the option is experimental. A profile's
// own value wins.
func wantsAzureFastDelete(release *scalers.Release) bool {
	return slices.ContainsFunc(release.Pools, func(pool scalers.Pool) bool { return pool.Priority != nil }) &&
		!slices.ContainsFunc(release.Profile.Pod.Env, func(set v1alpha1.EnvVar) bool { return set.Name == azureFastDelete })
}
