package packaging

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// clusterServiceVersion has the fields that these tests read. OLM's own types would bring its libraries into the
// module.
type clusterServiceVersion struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Install struct {
			Spec struct {
				Deployments []struct {
					Name string                `json:"name"`
					Spec appsv1.DeploymentSpec `json:"spec"`
				} `json:"deployments"`
				ClusterPermissions []permission `json:"clusterPermissions"`
				Permissions        []permission `json:"permissions"`
			} `json:"spec"`
		} `json:"install"`
	} `json:"spec"`
}

type permission struct {
	ServiceAccountName string              `json:"serviceAccountName"`
	Rules              []rbacv1.PolicyRule `json:"rules"`
}

func bundleFiles() (all manifests) {
	GinkgoHelper()
	for _, file := range suite.Must(filepath.Glob(testbed.Root("bundle", "manifests", "*"))) {
		all = append(all, parse(string(suite.Must(os.ReadFile(file))))...)
	}
	return all
}

// fromBundle stands in for OLM: it turns the ClusterServiceVersion into the objects that it describes. permissionsKind
// is Role for what the bundle asks, and ClusterRole for what OLM makes of that when it serves all namespaces.
func fromBundle(permissionsKind string) (all manifests) {
	GinkgoHelper()
	files := bundleFiles()
	for _, object := range files {
		if object.GetKind() != "ClusterServiceVersion" {
			all = append(all, object)
		}
	}
	add := func(name string, object client.Object) {
		plain := &unstructured.Unstructured{Object: suite.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(object))}
		plain.SetGroupVersionKind(suite.Must(apiutil.GVKForObject(object, testbed.Scheme)))
		plain.SetName(name)
		all = append(all, plain)
	}
	grant := func(name, kind string, permissions []permission) {
		for _, granted := range permissions {
			role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: name}
			subjects := []rbacv1.Subject{
				{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: granted.ServiceAccountName},
			}
			if kind == "Role" {
				add(name, &rbacv1.Role{Rules: granted.Rules})
				add(name, &rbacv1.RoleBinding{RoleRef: role, Subjects: subjects})
			} else {
				add(name, &rbacv1.ClusterRole{Rules: granted.Rules})
				add(name, &rbacv1.ClusterRoleBinding{RoleRef: role, Subjects: subjects})
			}
		}
	}
	install := only[clusterServiceVersion](files, "ClusterServiceVersion").Spec.Install.Spec
	grant("from-cluster-permissions", "ClusterRole", install.ClusterPermissions)
	grant("from-permissions", permissionsKind, install.Permissions)
	for _, deployment := range install.Deployments {
		add(deployment.Spec.Template.Spec.ServiceAccountName, &corev1.ServiceAccount{})
		add(deployment.Name, &appsv1.Deployment{Spec: deployment.Spec})
	}
	return all
}

func listed(annotation string) string {
	GinkgoHelper()
	return only[clusterServiceVersion](bundleFiles(), "ClusterServiceVersion").Metadata.Annotations[annotation]
}

func examples() (all []unstructured.Unstructured) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(listed("alm-examples")), &all)).To(Succeed())
	Expect(all).NotTo(BeEmpty())
	return all
}

var _ = Describe("The bundle's listing", func() {
	It("has examples that can be created in any namespace", func() {
		for _, example := range examples() {
			Expect(example.GetNamespace()).To(BeEmpty(), "%s %s", example.GetKind(), example.GetName())
		}
	})

	It("claims the level that has been run under OLM, as the docs do", func() {
		const level = "Seamless Upgrades"
		Expect(listed("capabilities")).To(Equal(level))
		Expect(os.ReadFile(testbed.Root("docs", "install.md"))).To(ContainSubstring(level))
	})
})

var _ = Describe("For OLM", Ordered, ContinueOnFailure, func() {
	var server *testbed.APIServer
	samples := testbed.Root("config", "olm")
	apply := func(args ...string) (string, error) {
		return server.Run(ctx, "kubectl", append([]string{"apply", "--server-side", "--validate=strict"}, args...)...)
	}
	BeforeAll(func() {
		server = startCluster()
		suite.Must(apply("-f", samples+"/v1/namespace.yaml", "-f", samples+"/v1/installer.yaml", "-f",
			samples+"/v1/installer_roles.yaml"))
	})

	It("v0's own CRDs accept the samples and the ClusterServiceVersion", func() {
		const module = "github.com/operator-framework/api"
		suite.Must(run("go", "-C", testbed.Root("hack", "packaging"), "mod", "download", module))
		dir := suite.Must(run("go", "-C", testbed.Root("hack", "packaging"), "list", "-m", "-f", "{{.Dir}}", module))
		applyCRDs(server, filepath.Join(strings.TrimSpace(dir), "crds"))

		Expect(apply("-k", samples+"/v0")).
			To(And(ContainSubstring("catalogsource."), ContainSubstring("operatorgroup."), ContainSubstring("subscription.")))
		Expect(apply("-n", namespace, "-f", testbed.Root("bundle", "manifests", "scalerbinding.clusterserviceversion.yaml"))).
			To(ContainSubstring("clusterserviceversion."))
	})

	It("v1's CRDs accept the samples", func() {
		Expect(server.InstallAddonCRDs()).To(Succeed())
		Expect(apply("-k", samples+"/v1")).To(And(ContainSubstring("clustercatalog."), ContainSubstring("clusterextension.")))
	})

	It("v1's installer may create, change, watch and delete all that the bundle describes, whose examples and pod are "+
		"accepted", func() {
		config := rest.CopyConfig(server.Config)
		config.Impersonate.UserName = "system:serviceaccount:" + namespace + ":scalerbinding-installer"
		installer := client.NewNamespacedClient(
			suite.Must(client.New(config, client.Options{FieldValidation: metav1.FieldValidationStrict})), namespace)
		objects := fromBundle("ClusterRole")
		for _, object := range objects {
			Expect(installer.Create(ctx, object.DeepCopy())).To(Succeed())
			Expect(installer.Patch(ctx, object.DeepCopy(), client.Merge, client.DryRunAll)).To(Succeed())
			resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
			for _, verb := range []string{"list", "watch"} {
				Expect(server.Run(ctx, "kubectl", "auth", "can-i", verb, resource.GroupResource().String(), "--all-namespaces",
					"--as="+config.Impersonate.UserName)).To(
					ContainSubstring("yes"), "%s %s", verb, resource.Resource)
			}
		}
		expectRestrictedPod(server, "scalerbinding-manager")

		for _, example := range examples() {
			example.SetNamespace(namespace)
			Eventually(server.Create).WithArguments(ctx, &example, client.DryRunAll,
				client.FieldValidation(metav1.FieldValidationStrict)).Should(Succeed())
		}

		for _, object := range objects {
			Expect(installer.Delete(ctx, object)).To(Succeed())
		}
	})
})
