package testbed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

// controlPlaneCRD stands in for a control plane provider, which Cluster API needs before it looks at nodes.
const controlPlaneCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: standincontrolplanes.controlplane.cluster.x-k8s.io
  labels: {cluster.x-k8s.io/v1beta2: v1}
spec:
  group: controlplane.cluster.x-k8s.io
  names: {kind: StandInControlPlane, plural: standincontrolplanes}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

// NeededCRDs are the plurals of the providers' CRDs that the operator reads for an AWSMachinePool.
var NeededCRDs = []string{
	"clusters", "machines", "machinepools", "machinedeployments", "awsclusters", "awsmachinepools",
	"awsclustercontrolleridentities",
}

// InstallProviderCRDs installs the real CRDs of Cluster API, its kubeadm bootstrap provider and CAPA: all but
// ROSA's, or those with the given plurals.
func (s *APIServer) InstallProviderCRDs(only ...string) error {
	var controlPlane apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal([]byte(controlPlaneCRD), &controlPlane); err != nil {
		return err
	}
	crds := []*apiextensionsv1.CustomResourceDefinition{&controlPlane}
	for folder, contract := range map[string]string{
		"capi-source/core": "", "capi-source/bootstrap/kubeadm": "cluster.x-k8s.io/v1beta2",
		"capa-source": "cluster.x-k8s.io/v1beta1",
	} {
		files, _ := filepath.Glob(Root("bin", "tools", folder, "config", "crd", "bases", "*.yaml"))
		if len(files) == 0 {
			return fmt.Errorf("no CRDs in %s; run `make testbed`", folder)
		}
		for _, file := range files {
			_, plural, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".yaml"), "_")
			if !slices.Contains(only, plural) && (len(only) > 0 || strings.HasPrefix(plural, "rosa")) {
				continue
			}
			crd, err := readCRD(file, contract)
			if err != nil {
				return err
			}
			crds = append(crds, crd)
		}
	}
	return s.install(crds...)
}

// readCRD keeps only the storage version and those named, so that most kinds need no conversion webhook.
func readCRD(file, contract string, versions ...string) (*apiextensionsv1.CustomResourceDefinition, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := yaml.Unmarshal(text, crd); err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !v.Storage && !slices.Contains(versions, v.Name)
	})
	if contract != "" {
		crd.Labels = map[string]string{contract: crd.Spec.Versions[0].Name}
	}
	return crd, nil
}

func (b *Bed) startProviders(ctx context.Context) error {
	if err := b.startProvider(ctx, "capi", "capi-source/core", "--feature-gates=ClusterTopology=true",
		"--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields"); err != nil {
		return err
	}
	return b.startProvider(ctx, "capa", "capa-source", "--feature-gates=EKS=false,ExternalResourceGC=false",
		fmt.Sprintf("--service-endpoints=%s:ec2=%[2]s,autoscaling=%[2]s,sts=%[2]s", Region, b.AWS.ProviderFront.URL))
}

// startProvider runs a real manager with its webhooks, which do the defaulting that several races depend on.
func (b *Bed) startProvider(ctx context.Context, name, source string, args ...string) error {
	address, err := reserveAddress()
	if err != nil {
		return err
	}
	webhooks := &envtest.WebhookInstallOptions{
		Paths:            []string{Root("bin", "tools", source, "config", "webhook", "manifests.yaml")},
		LocalServingHost: address.Addr().String(), LocalServingPort: int(address.Port()),
	}
	if err := webhooks.PrepWithoutInstalling(); err != nil {
		return err
	}
	b.onStop(func() { _ = webhooks.Cleanup() })
	kubeconfig, err := b.providerKubeconfig(ctx, name)
	if err != nil {
		return err
	}
	process, err := startServer(ctx, b.Dir, name, address.String(), append(args,
		"--kubeconfig="+kubeconfig, "--diagnostics-address=0", "--health-addr=0",
		"--webhook-port="+strconv.Itoa(webhooks.LocalServingPort), "--webhook-cert-dir="+webhooks.LocalServingCertDir,
	), b.AWS.Env(b.AWS.ProviderFront.URL))
	if err != nil {
		return err
	}
	b.onStop(process.Kill)

	if name == "capi" {
		if err := b.Management.serveOlderVersion(ctx, "https://"+address.String()+"/convert",
			webhooks.LocalServingCAData); err != nil {
			return err
		}
	}
	checked := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: UncheckedLabel, Operator: metav1.LabelSelectorOpDoesNotExist},
	}}
	for _, configuration := range webhooks.MutatingWebhooks {
		configuration.Name = name
		configuration.Webhooks = slices.DeleteFunc(configuration.Webhooks,
			func(w admissionv1.MutatingWebhook) bool { return unserved(w.Rules) })
		for i := range configuration.Webhooks {
			configuration.Webhooks[i].ObjectSelector = checked
		}
		if err := b.Management.Create(ctx, configuration); err != nil {
			return err
		}
	}
	for _, configuration := range webhooks.ValidatingWebhooks {
		configuration.Name = name
		configuration.Webhooks = slices.DeleteFunc(configuration.Webhooks,
			func(w admissionv1.ValidatingWebhook) bool { return unserved(w.Rules) })
		for i := range configuration.Webhooks {
			configuration.Webhooks[i].ObjectSelector = checked
		}
		if err := b.Management.Create(ctx, configuration); err != nil {
			return err
		}
	}
	return nil
}

// serveOlderVersion serves v1beta1 of the kinds that an autoscaler reads, as a real management cluster does.
func (s *APIServer) serveOlderVersion(ctx context.Context, webhook string, authority []byte) error {
	for _, plural := range []string{"machines", "machinesets", "machinedeployments", "machinepools"} {
		crd, err := readCRD(Root("bin", "tools", "capi-source", "core", "config", "crd", "bases",
			"cluster.x-k8s.io_"+plural+".yaml"), "", "v1beta1")
		if err != nil {
			return err
		}
		before := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: crd.ObjectMeta}
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter,
			Webhook: &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: []string{"v1"},
				ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: &webhook, CABundle: authority},
			}}
		if err := s.Patch(ctx, crd, client.MergeFrom(before)); err != nil {
			return err
		}
	}
	return nil
}

// unserved picks the webhooks that CAPA does not serve with EKS and ROSA turned off.
func unserved(rules []admissionv1.RuleWithOperations) bool {
	return slices.ContainsFunc([]string{"awsmanaged", "awsfargate", "eks", "nodeadm", "rosa"}, func(prefix string) bool {
		return strings.HasPrefix(rules[0].Resources[0], prefix)
	})
}
