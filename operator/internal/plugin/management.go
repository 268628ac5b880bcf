package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// management is the management cluster, through a transport that lets only reads through.
type management struct {
	*snapshot
	config *rest.Config
	// namespace is the one to work in, and chosen whether a flag named it.
	namespace string
	chosen    bool
}

type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, errors.New("the plugin never writes")
	}
	return r.next.RoundTrip(request)
}

func connect(flags *genericclioptions.ConfigFlags) (*management, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	m := &management{config: rest.CopyConfig(config)}
	m.config.QPS, m.config.WarningHandler, m.config.UserAgent = -1, rest.NoWarnings{}, "kubectl-scalerbinding"
	// Discovery takes no context, so --timeout does not reach it.
	m.config.Timeout = cmp.Or(config.Timeout, 30*time.Second)
	m.config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	if m.namespace, m.chosen, err = flags.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, err
	}
	m.snapshot = &snapshot{}
	m.Client, err = client.New(m.config, client.Options{Scheme: app.Scheme()})
	return m, err
}

func (m *management) cluster(ctx context.Context, name string) (*clusterv1.Cluster, error) {
	cluster, err := pool.GetCluster(ctx, m, client.ObjectKey{Namespace: m.namespace, Name: name})
	if err == nil && cluster == nil {
		err = fmt.Errorf("namespace %s has no Cluster %s; name the right one with -n", m.namespace, name)
	}
	return cluster, inManagement(err)
}

// inManagement explains a kind of Cluster API's that is not served.
func inManagement(err error) error {
	if meta.IsNoMatchError(err) {
		return errors.New("this cluster has no Cluster API 1.11 or later; pick the management cluster with --context")
	}
	return err
}

var errNotInstalled = errors.New(
	"the ScalerBinding operator is not installed in this cluster; pick the management cluster with --context")

// bindings lists those in a namespace, or in all.
func (m *management) bindings(ctx context.Context, namespace string) ([]v1alpha1.ScalerBinding, error) {
	var list v1alpha1.ScalerBindingList
	err := m.List(ctx, &list, client.InNamespace(namespace))
	if meta.IsNoMatchError(err) {
		return nil, errNotInstalled
	}
	return list.Items, err
}

// poolInfo is a pool, with the bindings that name it and what its provider's objects say.
type poolInfo struct {
	*pool.Pool
	bindings []v1alpha1.ScalerBinding
	pairings []binding.Pairing
	// group may be nil when unlocated is set.
	group     *infra.Group
	unlocated error
	// tokenExpires is set by readJoinTokens.
	tokenExpires bool
}

// pools returns a cluster's. It needs no operator, and calls no cloud.
func (m *management) pools(
	ctx context.Context, cluster *clusterv1.Cluster, bindings []v1alpha1.ScalerBinding,
) (infos []poolInfo, _ error) {
	options, objects := app.Defaults(), &contract.Objects{Reader: m, Mapper: m.RESTMapper()}
	providers, providersErr := app.Providers(ctx, &options, objects, objects)
	byName, scalersErr := app.Scalers(&options)
	if err := errors.Join(providersErr, scalersErr); err != nil {
		return nil, err
	}
	for _, poolKind := range pool.Kinds {
		pools, err := pool.List(ctx, m, poolKind, client.InNamespace(cluster.Namespace))
		if err != nil {
			return nil, err
		}
		for _, found := range pools {
			if found.ClusterName != cluster.Name || found.Deleting() {
				continue
			}
			kind, provider := providers.Lookup(found.Template.Spec.InfrastructureRef.GroupKind())
			info := poolInfo{Pool: found, pairings: binding.Pairings(byName, poolKind, kind)}
			info.group, info.unlocated = provider.Locate(ctx, cluster, found)
			info.bindings = slices.DeleteFunc(slices.Clone(bindings), func(b v1alpha1.ScalerBinding) bool {
				return !slices.Contains(found.References(), b.Spec.PoolRef)
			})
			infos = append(infos, info)
		}
	}
	return infos, m.Denied()
}

// operatorOptions returns the settings of the installed operator that bear on what it writes, or else the defaults. It
// looks in one namespace only, since those settings say where Spot's token is sent.
func (m *management) operatorOptions(ctx context.Context, namespace string) (app.Options, error) {
	options := app.Defaults()
	var installed appsv1.DeploymentList
	err := m.List(ctx, &installed, client.InNamespace(namespace),
		client.MatchingLabels{"app.kubernetes.io/name": "scalerbinding"})
	if _, absent := m.RESTMapper().RESTMapping(v1alpha1.GroupVersion.WithKind("ScalerBinding").GroupKind()); err == nil &&
		absent == nil && len(installed.Items) == 0 {
		err = fmt.Errorf("it is not in namespace %s; name the right one with --operator-namespace", namespace)
	}
	if err != nil || len(installed.Items) == 0 {
		return options, err
	}
	container := installed.Items[0].Spec.Template.Spec.Containers[0]
	var environment []string
	for _, variable := range container.Env {
		environment = append(environment, variable.Name+"="+variable.Value)
	}
	options.Images = scalers.RelatedImages(environment)
	flags := pflag.NewFlagSet("manager", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVar(&options.CAPANamespace, "capa-namespace", options.CAPANamespace, "")
	flags.StringVar(&options.TrustedNamespaces, "trusted-namespaces", "", "")
	flags.StringVar(&options.SpotURL, "spot-api-url", options.SpotURL, "")
	return options, flags.Parse(container.Args)
}
