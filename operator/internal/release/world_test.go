package release

import (
	"maps"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const period = 30 * time.Second

var (
	start        = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	inWorkload   = Location{v1alpha1.PlacementWorkload, "kube-system", "cluster-autoscaler"}
	inManagement = Location{v1alpha1.PlacementManagement, "prod", "c-cluster-autoscaler"}
	noRoute      = problem.New(v1alpha1.ReasonClusterUnreachable, "no route")
)

// world is all that one release can see, as plain values. It begins as Cluster prod/c with nothing installed.
type world struct {
	key     membership.Key
	now     time.Time
	store   *membership.Store
	changed time.Time
	memory  Memory
	dryRun  bool
	chart   string
	// An upgrade is paced only with an operator. upgradesFull keeps a turn from it.
	operator      string
	defaultImages scalers.Images
	upgradesFull  bool

	cluster  *clusterv1.Cluster
	unserved bool
	bindings map[string]v1alpha1.ScalerBinding
	profiles map[string]*v1alpha1.ScalerProfileSpec
	secrets  map[string]map[string][]byte
	orphans  []*pool.Pool
	apis     scalers.APIs
	// clusterProfiles all select the Cluster.
	clusterProfiles []*v1alpha1.ClusterScalerProfile
	// namespace is whichever one the scaler runs in.
	namespace corev1.Namespace
	surroundings

	workload    Workload
	unreachable *problem.Problem
	connecting  bool
	selfHosted  bool

	revisions   map[Location]*revision
	deployments map[Location]*appsv1.Deployment
	replicaSets []appsv1.ReplicaSet
	pods        []*runningPod
	started     int
	status      statusDocument
	// These are kept outside Helm.
	copiedKeys    map[Location]map[string][]byte
	configMaps    map[string]map[string]string
	labelledLease string

	foreign          Foreign
	foreignConfigMap string
	// reservedBy is an excluded scaler that has the cluster, and reserved says whether this one has it.
	reservedBy  v1alpha1.Scaler
	reserved    bool
	groups      scalers.Health
	groupWrites []scalers.GroupWrite

	// failing has an error for each kind of action that is to fail, and before what happens just ahead of one.
	crdDeleted bool
	failing    map[string]error
	before     map[string]func()

	// These are of the last reconcile.
	actions []Action
	last    Decision
}

// revision is Helm's newest. Its values have been through JSON.
type revision struct {
	values Values
	digest string
	drift  Drift
	// lasting is the drift that an upgrade leaves.
	lasting Drift
}

// w is the world of the spec that is running.
var w *world

var _ = BeforeEach(func() { w = newWorld() })

func newWorld() *world {
	w := &world{
		key: membership.Key{
			Cluster: types.NamespacedName{Namespace: "prod", Name: "c"}, Scaler: v1alpha1.ScalerClusterAutoscaler,
		},
		now: start, cluster: &clusterv1.Cluster{},
		workload: Workload{Minor: 34, Kubeconfig: scalers.Kubeconfig{Secret: "c-kubeconfig", Key: "value"}},
		bindings: map[string]v1alpha1.ScalerBinding{}, profiles: map[string]*v1alpha1.ScalerProfileSpec{},
		secrets: map[string]map[string][]byte{}, revisions: map[Location]*revision{},
		deployments: map[Location]*appsv1.Deployment{}, copiedKeys: map[Location]map[string][]byte{},
		configMaps: map[string]map[string]string{}, failing: map[string]error{}, before: map[string]func(){},
		status: statusDocument{state: "Running", groups: map[string]string{}},
	}
	w.restart()
	return w
}

// restart loses all that the operator keeps in memory.
func (w *world) restart() {
	w.memory, w.reserved = Memory{}, false
	w.store = membership.NewStore(membership.Events{
		Submitted: func(membership.Key, membership.Request) { w.changed = w.now },
		Answered:  func(types.NamespacedName, bool) {},
	})
}

// entry is that of a MachinePool which has the name of its binding and of its group.
func entry(name string, maximum int32) scalers.Pool {
	return scalers.Pool{
		Binding: name, Name: "MachinePool/" + name, Max: maximum,
		Group: scalers.Group{Cloud: scalers.AWS, Region: "us-east-1", Name: name},
	}
}

func on(cloud scalers.Cloud, parent string, entry scalers.Pool) scalers.Pool {
	entry.Group.Cloud, entry.Group.Parent = cloud, parent
	return entry
}

func inClusterAPIMode(entry scalers.Pool) scalers.Pool {
	return on(scalers.ClusterAPI, "examples.infrastructure.cluster.x-k8s.io", entry)
}

var (
	web, gpu   = entry("web", 10), entry("gpu", 5)
	anyProfile = membership.Profile{Name: v1alpha1.DefaultProfileName}
)

func named(profile string) membership.Profile {
	return membership.Profile{Name: profile, Required: true}
}

// submit also creates the binding.
func (w *world) submit(binding string, request membership.Request) {
	ref := v1alpha1.PoolReference{Kind: v1alpha1.PoolKindMachinePool, Name: binding}
	w.bindings[binding] = v1alpha1.ScalerBinding{Spec: v1alpha1.ScalerBindingSpec{Scaler: w.key.Scaler, PoolRef: ref}}
	w.store.Submit(w.key, binding, request)
}

func (w *world) join(entries ...scalers.Pool) { w.joinWith(anyProfile, entries...) }

func (w *world) joinWith(profile membership.Profile, entries ...scalers.Pool) {
	for _, entry := range entries {
		w.submit(entry.Binding, membership.Join{Pool: entry, Profile: profile, Max: &entry.Max})
	}
}

func (w *world) check(entry scalers.Pool) {
	w.submit(entry.Binding, membership.Check{Pool: entry, Profile: anyProfile})
}

func (w *world) keep(entry scalers.Pool) {
	w.submit(entry.Binding, membership.Keep{Pool: entry, Profile: anyProfile, Blocked: true})
}

func (w *world) leave(entry scalers.Pool) {
	w.submit(entry.Binding, membership.Leave{Pool: entry.Name})
}

// remove deletes a binding, and tells the store in one of its two ways.
func (w *world) remove(binding string, tell func(types.NamespacedName)) {
	delete(w.bindings, binding)
	tell(types.NamespacedName{Namespace: w.key.Cluster.Namespace, Name: binding})
}

// profile returns the one of that name, and creates it if need be.
func (w *world) profile(name string) *v1alpha1.ScalerProfileSpec {
	if w.profiles[name] == nil {
		w.profiles[name] = &v1alpha1.ScalerProfileSpec{}
	}
	return w.profiles[name]
}

// secret stores some "key=value" pairs, and returns credentials that name them.
func (w *world) secret(name string, pairs ...string) v1alpha1.Credentials {
	w.secrets[name] = map[string][]byte{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		w.secrets[name][key] = []byte(value)
	}
	return v1alpha1.Credentials{SecretRef: &v1alpha1.LocalReference{Name: name}}
}

func (w *world) awsKeys(name, secret string) v1alpha1.Credentials {
	return w.secret(name, "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY="+secret)
}

func (w *world) useSpot() {
	w.key.Scaler = v1alpha1.ScalerSpot
	w.profile("default").Spot.Credentials = w.secret("spot", "token=t", "account=a")
}

// addOurs adds a Deployment of another of the cluster's scalers.
func (w *world) addOurs(scaler v1alpha1.Scaler, pools string) {
	at := Location{v1alpha1.PlacementWorkload, "kube-system", string(scaler)}
	deployment := &appsv1.Deployment{}
	deployment.Namespace, deployment.Name = at.Namespace, at.Name
	deployment.Labels = membership.Key{Cluster: w.key.Cluster, Scaler: scaler}.Labels()
	deployment.Spec.Template.Annotations = map[string]string{poolsAnnotation: pools}
	w.deployments[at] = deployment
}

// running brings the world to a settled release that has some pools besides those that have joined already.
func (w *world) running(entries ...scalers.Pool) {
	GinkgoHelper()
	w.join(entries...)
	Expect(w.soon()).To(HaveExactElements(HavePrefix("install")))
	w.rollOut()
	Expect(w.after(period)).To(BeEmpty())
}

// deployed returns the values of the only release.
func (w *world) deployed() *Values {
	GinkgoHelper()
	Expect(w.revisions).To(HaveLen(1))
	for only := range maps.Values(w.revisions) {
		return &only.values
	}
	return nil
}

func (w *world) inputs() string { return w.deployed().Runtime.PodAnnotations[inputsAnnotation] }

// result is nil until the binding's request has been answered.
func (w *world) result(binding string) *membership.Result {
	return w.store.Status(w.key, binding).Result
}

func (w *world) published() *membership.Deployed { return w.store.Snapshot(w.key).Deployed }

func beMet() OmegaMatcher { return And(Not(BeNil()), HaveField("Problem", BeNil())) }

func say(reason string, words ...string) OmegaMatcher {
	return And(Not(BeNil()), HaveField("Problem", beProblem(reason, words...)))
}

func beProblem(reason string, words ...string) OmegaMatcher {
	all := []OmegaMatcher{Not(BeNil()), HaveField("Reason", reason)}
	for _, word := range words {
		all = append(all, HaveField("Message", ContainSubstring(word)))
	}
	return And(all...)
}

func write(writes ...string) OmegaMatcher { return HaveExactElements(writes) }

func waitingFor(reason, message string) corev1.PodStatus {
	waiting := &corev1.ContainerStateWaiting{Reason: reason, Message: message}
	return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: waiting}}}}
}

var cannotPull = waitingFor("ImagePullBackOff", "Back-off pulling image")
