package clusterautoscaler

// This file is the table of what each release of cluster-autoscaler accepts and honours, as read from its source for
// 1.30.0 to 1.36.1. Rendering, status and the test bed go by it, and a test holds the docs to it.
//
// All of those releases write the same status document, read the same capacity tags and annotations, take the same
// variables on Azure, and honour a pool's options in Cloud mode.

const oldestMinor = 30

// patches has the newest known patch release for each Kubernetes minor. A newer minor gets its first release.
var patches = map[uint]uint{30: 7, 31: 5, 32: 7, 33: 6, 34: 5, 35: 2, 36: 1}

// feature is something that only some releases do, in the words of the docs.
type feature string

const (
	leastNodes       feature = "Has the expander `least-nodes`"
	annotatedOptions feature = "Honours a binding's scale-down options in ClusterAPI mode"
	nodeGroupTaints  feature = "Understands the taints that EKS reports for a node group"
	waitsForRollouts feature = "Removes no node of a MachineDeployment that is rolling out"
	looksKindsUp     feature = "Reads a template at a version that its kind is served at"
	skipsPausedPools feature = "Leaves a paused pool alone in ClusterAPI mode"
)

var features = map[feature]span{
	leastNodes:       since(30, 3),
	annotatedOptions: since(31, 0),
	nodeGroupTaints:  since(31, 0),
	waitsForRollouts: since(35, 0),
	looksKindsUp:     since(35, 1),
	skipsPausedPools: since(36, 0),
}

// flagFacts are those that some flags share.
type flagFacts struct {
	// names are separated by white space.
	names string
	// accepted are the releases that start with the flag. Any other exits.
	accepted span
	// ignored are those of them in which it has no effect, and alwaysTrue those that exit if it is false.
	ignored, alwaysTrue *span
	successor           string
}

var flagTable = []flagFacts{
	{names: commonFlags},
	{names: `scale-down-candidates-pool-min-count scale-down-candidates-pool-ratio scale-down-non-empty-candidates-count`,
		ignored: new(since(32, 0))},
	{names: `parallel-drain`, accepted: before(32)},
	{names: `max-empty-bulk-delete`, accepted: before(33), successor: "max-scale-down-parallelism"},
	{names: `gce-expander-ephemeral-storage-support max-autoprovisioned-node-group-count node-autoprovisioning-enabled`,
		accepted: before(33), ignored: new(before(33))},
	{names: `async-node-groups bulk-mig-instances-listing-enabled enable-proactive-scaleup max-binpacking-time
		pod-injection-limit`, accepted: since(31, 0)},
	{names: `force-delete-failed-nodes`, accepted: span{from: version{33, 1}, backports: []version{{31, 5}, {32, 3}}}},
	{names: `lease-resource-name`, accepted: span{from: version{32, 0}, until: version{32, 1}}},
	{names: `check-capacity-batch-processing check-capacity-provisioning-request-batch-timebox
		check-capacity-provisioning-request-max-batch-size force-delete-unregistered-nodes
		provisioning-request-initial-backoff-time provisioning-request-max-backoff-cache-size
		provisioning-request-max-backoff-time`, accepted: since(32, 0)},
	{names: `enable-dynamic-resource-allocation`, accepted: since(32, 0), alwaysTrue: new(since(35, 0))},
	{names: `blocking-system-pod-distruption-timeout check-capacity-processor-instance`, accepted: since(33, 0)},
	{names: `cluster-snapshot-parallelism`, accepted: since(33, 0), ignored: new(since(36, 0)),
		successor: "predicate-parallelism"},
	{names: `capacity-buffer-controller-enabled capacity-buffer-pod-injection-enabled node-deletion-candidate-ttl`,
		accepted: since(34, 0)},
	{names: `allowed-scheduler-names enable-csi-node-aware-scheduling max-node-skip-eval-time-tracker-enabled
		max-node-startup-time node-removal-latency-tracking-enabled predicate-parallelism scale-from-unschedulable`,
		accepted: since(35, 0)},
	{names: `alsologtostderrthreshold capacity-buffer-pod-dry-run-enabled capacity-quotas-enabled
		fastpath-binpacking-enabled legacy-stderr-threshold-behavior max-startup-time salvo-scale-up
		salvo-scale-up-budget scaleup-simulation-for-skipped-node-groups-enabled startup-taint-prefix`,
		accepted: since(36, 0)},
}

// commonFlags are accepted by every release. They include its libraries' flags for logging and leader election.
const commonFlags = `
	add-dir-header address alsologtostderr aws-use-static-instance-list balance-similar-node-groups
	balancing-ignore-label balancing-label bypassed-scheduler-names cloud-config cloud-provider cluster-name
	clusterapi-cloud-config-authoritative cordon-node-before-terminating cores-total
	daemonset-eviction-for-empty-nodes daemonset-eviction-for-occupied-nodes debugging-snapshot-enabled
	drain-priority-config dynamic-node-delete-delay-after-taint-enabled emit-per-nodegroup-metrics
	enable-provisioning-requests enforce-node-group-min-size estimator expander expendable-pods-priority-cutoff
	feature-gates force-ds frequent-loops-enabled gce-concurrent-refreshes gce-mig-instances-min-refresh-wait-time
	gpu-total grpc-expander-cert grpc-expander-url ignore-daemonsets-utilization ignore-mirror-pods-utilization
	ignore-taint initial-node-group-backoff-duration kube-api-content-type kube-client-burst kube-client-qps
	kubeconfig kubernetes leader-elect leader-elect-lease-duration leader-elect-renew-deadline
	leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period
	log-backtrace-at log-dir log-file log-file-max-size log-flush-frequency log-json-info-buffer-size
	log-json-split-stream log-text-info-buffer-size log-text-split-stream logging-format logtostderr
	max-allocatable-difference-ratio max-bulk-soft-taint-count max-bulk-soft-taint-time max-drain-parallelism
	max-failing-time max-free-difference-ratio max-graceful-termination-sec max-inactivity
	max-node-group-backoff-duration max-node-provision-time max-nodegroup-binpacking-duration max-nodes-per-scaleup
	max-nodes-total max-pod-eviction-time max-scale-down-parallelism max-total-unready-percentage
	memory-difference-ratio memory-total min-replica-count namespace new-pod-scale-up-delay
	node-delete-delay-after-taint node-deletion-batcher-interval node-deletion-delay-timeout node-group-auto-discovery
	node-group-backoff-reset-timeout node-info-cache-expire-time nodes ok-total-unready-count one-output
	parallel-scale-up profiling record-duplicated-events regional scale-down-delay-after-add
	scale-down-delay-after-delete scale-down-delay-after-failure scale-down-delay-type-local scale-down-enabled
	scale-down-gpu-utilization-threshold scale-down-simulation-timeout scale-down-unneeded-time
	scale-down-unready-enabled scale-down-unready-time scale-down-utilization-threshold scale-up-from-zero
	scan-interval scheduler-config-file skip-headers skip-log-headers skip-nodes-with-custom-controller-pods
	skip-nodes-with-local-storage skip-nodes-with-system-pods startup-taint status-config-map-name status-taint
	stderrthreshold unremovable-node-recheck-timeout user-agent v vmodule write-status-configmap`
