// Package packaging installs the operator's packages in a real API server, and compares them with config/.
package packaging

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const namespace = "scalerbinding-system"

var (
	ctx   = context.Background()
	chart = testbed.Root("charts", "scalerbinding")
)

func TestSuite(t *testing.T) { suite.Run(t, "Packaging") }

// startCluster gives each way of installing an empty cluster, since they all use the same names.
func startCluster() *testbed.APIServer {
	GinkgoHelper()
	server := suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	return server
}

// run runs a program that needs no cluster. Its error has what the program complained of.
func run(path string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, path, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.Join(err, errors.New(string(failed.Stderr)))
	}
	return string(output), err
}

func helm(args ...string) (string, error) { return run(suite.Must(testbed.Tool("helm")), args...) }

func valuesFile(values string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "values.yaml")
	Expect(os.WriteFile(path, []byte(values), 0o600)).To(Succeed())
	return path
}

type manifests []*unstructured.Unstructured

func parse(text string) (all manifests) {
	GinkgoHelper()
	for documents := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var object unstructured.Unstructured
		err := documents.Decode(&object)
		if errors.Is(err, io.EOF) {
			return all
		}
		Expect(err).NotTo(HaveOccurred())
		if object.GetKind() != "" {
			all = append(all, &object)
		}
	}
}

func ofKind[T any](all manifests, kind string) (found []T) {
	GinkgoHelper()
	for _, object := range all {
		if object.GetKind() == kind {
			var typed T
			Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)).To(Succeed())
			found = append(found, typed)
		}
	}
	return found
}

func only[T any](all manifests, kind string) T {
	GinkgoHelper()
	found := ofKind[T](all, kind)
	Expect(found).To(HaveLen(1), kind)
	return found[0]
}

func kustomize(folder ...string) manifests {
	GinkgoHelper()
	return parse(
		suite.Must(run(suite.Must(testbed.Tool("kubectl")), "kustomize", testbed.Root("config", filepath.Join(folder...)))))
}

func fromConfig() manifests { return kustomize("default") }

func renderChart(release, values string) (string, error) {
	return helm("template", release, chart, "--kube-version", "1.34.1-eks-1", "--namespace", namespace, "--values",
		valuesFile(values))
}

func fromChart(values string) manifests {
	GinkgoHelper()
	return parse(suite.Must(renderChart("any-name", values)))
}

// expectRestrictedPod creates a Deployment's pod, which no controller here would. Only a pod is ever refused.
func expectRestrictedPod(server *testbed.APIServer, name string) {
	GinkgoHelper()
	var deployment appsv1.Deployment
	Expect(server.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &deployment)).To(Succeed())
	Expect(server.Get(ctx, client.ObjectKey{Namespace: namespace, Name: deployment.Spec.Template.Spec.ServiceAccountName},
		&corev1.ServiceAccount{})).To(Succeed())
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: name, Labels: deployment.Spec.Template.Labels,
	}, Spec: deployment.Spec.Template.Spec}
	Expect(server.Create(ctx, pod.DeepCopy(), client.DryRunAll)).To(Succeed())

	pod.Spec.SecurityContext = nil
	Expect(server.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring(`violates PodSecurity "restricted`)),
		"the namespace must enforce the standard")
}

// applyCRDs installs the CRDs in a file or a folder.
func applyCRDs(server *testbed.APIServer, path string) {
	GinkgoHelper()
	suite.Must(server.Run(ctx, "kubectl", "apply", "--server-side", "-f", path))
	Eventually(func() error {
		_, err := server.Run(ctx, "kubectl", "wait", "--for=condition=Established", "crd", "--all")
		return err
	}).Should(Succeed())
}
