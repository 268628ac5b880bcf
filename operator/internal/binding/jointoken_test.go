package binding_test

import (
	. "github.com/onsi/ginkgo/v2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func bootstrappedBy(kind string) step {
	return editPool(func(p *pool.Pool) {
		p.Template.Spec.Bootstrap.ConfigRef = clusterv1.ContractVersionedObjectReference{Kind: kind, Name: "web"}
	})
}

func spotOptions(options v1alpha1.SpotOptions) step {
	return spec(func(s *bindingSpec) { s.Spot = &options })
}

var (
	kubeadm    = bootstrappedBy("KubeadmConfig")
	boundedSet = all(azurePool, bounds(0, 10))
	imports    = spotOptions(v1alpha1.SpotOptions{Import: true})
	namesGroup = spotOptions(v1alpha1.SpotOptions{VirtualNodeGroupID: "ols-1"})

	installedAgain = all(crdIsDeleted, deleted, settle, bindingIsGone, restart, createdAgain)
)

var _ = DescribeTable("A scale set whose join token expires", play,
	Entry("is refused with no mode, before anything else is asked of the user",
		azurePool, kubeadm, refused("UnsupportedPool", "create it again with mode: ClusterAPI"), stalled("UnsupportedPool"),
		createdAgain, bounds(0, 10), mode(v1alpha1.ModeClusterAPI), bound, didNot("read join token")),
	Entry("is not marked even while its group has yet to be created",
		boundedSet, kubeadm, notCreated, refused("UnsupportedPool")),
	Entry("is not marked while its config cannot be read",
		boundedSet, kubeadm, notCreated, failing("read join token", errDenied), refused("WaitingForProvider", "denied")),
	Entry("gets a warning in a Cloud mode that was asked for",
		boundedSet, kubeadm, mode(v1alpha1.ModeCloud), settle, isMarked, did("Join", "event Warning JoinTokenExpires"),
		ready("JoinTokenExpires", "mode: ClusterAPI")),
	Entry("keeps scaling, with a warning, if it is bound already",
		boundedSet, bound, kubeadm, restart, settle, ready("JoinTokenExpires"), sameEntry, changedNothing, didNot("Leave"),
		stripped, restart, settle, isMarked, ready("JoinTokenExpires"), sameEntry),
	Entry("keeps scaling, with a warning, when the operator and its CRD are installed again",
		boundedSet, bound, kubeadm, installedAgain, bounds(0, 10), settle, ready("JoinTokenExpires"), sameEntry),
	Entry("is refused although the user has marked it",
		boundedSet, kubeadm, annotated(mark, "cluster-autoscaler"), refused("UnsupportedPool", "mode: ClusterAPI")),
	Entry("stays bound while its config cannot be read",
		boundedSet, bound, kubeadm, failing("read join token", errDenied), settle, didNot("Leave", "Keep"), sameEntry),
	Entry("leaves the reason to a backoff, which an alert goes by",
		boundedSet, bound, kubeadm, notice("BackingOff", "timed out"), settle, ready("BackingOff", "\nJoinTokenExpires: ")),
	Entry("has the warning beside a problem that it may have caused",
		boundedSet, bound, kubeadm, releaseSays("PoolUnhealthy", "no node is ready"), settle,
		notReady("PoolUnhealthy", "\nJoinTokenExpires: ")),
)

var _ = DescribeTable("A Spot binding for a pool whose join token expires", play,
	Entry("cannot import it, and can name a group",
		underSpot, imports, kubeadm, refused("UnsupportedPool", "spec.spot.virtualNodeGroupID"), namesGroup, bound),
	Entry("cannot turn to an import while it has no group",
		scaler(v1alpha1.ScalerSpot), namesGroup, kubeadm, bound, imports, refused("UnsupportedPool", "virtualNodeGroupID")),
	Entry("keeps a group that it has imported, with a warning",
		underSpot, imports, bound, kubeadm, restart, settle, ready("JoinTokenExpires", "virtualNodeGroupID"), did("Join"),
		stripped, settle, ready("JoinTokenExpires"), hasAnnotation(v1alpha1.LinkAnnotation, "ols-1"),
		namesGroup, settle, ready("Ready")),
	Entry("keeps it when the operator and its CRD are installed again",
		underSpot, imports, bound, kubeadm, installedAgain, underSpot, imports, settle, ready("JoinTokenExpires")),
)

var _ = DescribeTable("A pool is bound with no warning about its join token", play,
	Entry("on Azure, if none expires", boundedSet, bootstrappedBy("RKE2Config"), bound),
	Entry("under Spot, if none expires", underSpot, imports, bootstrappedBy("EKSConfig"), bound),
	Entry("on AWS, whose provider passes each new one on", kubeadm, bound, didNot("read join token")),
)
