package testbed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Scheme has every type that the tests use.
var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	for _, add := range []func(*runtime.Scheme) error{
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, clusterv1.AddToScheme, v1alpha1.AddToScheme,
	} {
		utilruntime.Must(add(scheme))
	}
	return scheme
}()

// APIServer is a real kube-apiserver with its etcd, and an admin's client whose writes fail on an unknown field.
type APIServer struct {
	client.WithWatch
	Config *rest.Config
	// Kubeconfig is the path of an admin's kubeconfig.
	Kubeconfig string

	dir         string
	environment *envtest.Environment
}

// StartAPIServer starts an empty cluster whose files go in dir.
func StartAPIServer(dir string) (*APIServer, error) {
	return startAPIServer(dir, func(*envtest.Environment) {})
}

// startLeanAPIServer leaves out work that costs time and that no spec can observe. A benchmark could.
func startLeanAPIServer(dir string) (*APIServer, error) {
	return startAPIServer(dir, func(environment *envtest.Environment) {
		plane := &environment.ControlPlane
		plane.GetAPIServer().Configure().Set("enable-priority-and-fairness", "false").Set("profiling", "false")
		plane.Etcd.Configure().Set("unsafe-no-fsync", "true")
		// A server waits for its clients' watches to end, so it is killed after this. Stop then returns an error.
		environment.ControlPlaneStopTimeout = time.Second
	})
}

func startAPIServer(dir string, configure func(*envtest.Environment)) (*APIServer, error) {
	binary, err := Tool("kube-apiserver")
	if err != nil {
		return nil, err
	}
	s := &APIServer{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig"), environment: &envtest.Environment{
		BinaryAssetsDirectory: filepath.Dir(binary), UseExistingCluster: ptr.To(false),
		ControlPlaneStartTimeout: startTimeout,
	}}
	policy := filepath.Join(dir, "audit-policy.yaml")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(policy, []byte(auditPolicy), 0o600),
		choosePorts(&s.environment.ControlPlane)); err != nil {
		return nil, err
	}
	s.environment.ControlPlane.GetAPIServer().Configure().
		Set("audit-policy-file", policy).Set("audit-log-path", s.auditLog()).
		Set("bind-address", "127.0.0.1").Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		// No node controller runs to take the not-ready taint off a new node.
		Append("disable-admission-plugins", "TaintNodesByCondition")
	configure(s.environment)
	if s.Config, err = s.environment.Start(); err != nil {
		return nil, fmt.Errorf("starting an API server: %w", err)
	}
	s.Config.UserAgent, s.Config.WarningHandler = "testbed", rest.NoWarnings{}
	options := client.Options{Scheme: Scheme, FieldValidation: metav1.FieldValidationStrict}
	if s.WithWatch, err = client.NewWithWatch(s.Config, options); err == nil {
		err = os.WriteFile(s.Kubeconfig, s.environment.KubeConfig, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// choosePorts comes before envtest, whose own choice can be taken while the servers start.
func choosePorts(plane *envtest.ControlPlane) error {
	api, apiErr := reserveAddress()
	clients, clientsErr := FreeAddress()
	peers, peersErr := FreeAddress()
	plane.GetAPIServer().Address, plane.GetAPIServer().Port = api.Addr().String(), strconv.Itoa(int(api.Port()))
	plane.Etcd = &envtest.Etcd{URL: &url.URL{Scheme: "http", Host: clients}}
	plane.Etcd.Configure().Set("listen-peer-urls", "http://"+peers)
	return errors.Join(apiErr, clientsErr, peersErr)
}

// Stop ends the server.
func (s *APIServer) Stop() error { return s.environment.Stop() }

// Manifest applies YAML documents on the server side, refusing any field that the real schema lacks.
func (s *APIServer) Manifest(ctx context.Context, manifest string, options ...client.ApplyOption) error {
	options = append([]client.ApplyOption{client.FieldOwner("testbed"), client.ForceOwnership}, options...)
	documents := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(manifest))
	for {
		var object unstructured.Unstructured
		if err := documents.Decode(&object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a manifest: %w", err)
		}
		if object.GetKind() == "" {
			continue
		}
		apply := func() error { return s.Apply(ctx, client.ApplyConfigurationFromUnstructured(&object), options...) }
		err := apply()
		if meta.IsNoMatchError(err) {
			if err = s.InstallKindOf(ctx, &object); err == nil {
				err = apply()
			}
		}
		if err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
}

// Merge applies a merge patch that is written as YAML. One that starts with "status:" goes to that subresource.
func (s *APIServer) Merge(ctx context.Context, object client.Object, patch string) error {
	encoded, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil {
		return err
	}
	if strings.HasPrefix(strings.TrimSpace(patch), "status:") {
		return s.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, encoded))
	}
	return s.Patch(ctx, object, client.RawPatch(types.MergePatchType, encoded))
}

// Object names an object of a kind that has no Go type here.
func Object(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

// Run runs kubectl or helm as the admin, and returns what it prints.
func (s *APIServer) Run(ctx context.Context, tool string, args ...string) (string, error) {
	path, err := Tool(tool)
	if err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, path, args...)
	command.Env = []string{"KUBECONFIG=" + s.Kubeconfig, "HOME=" + s.dir}
	var output, complaints bytes.Buffer
	command.Stdout, command.Stderr = &output, &complaints
	if err := command.Run(); err != nil {
		return output.String(), fmt.Errorf("%s %s: %w: %s", tool, strings.Join(args, " "), err, complaints.String())
	}
	return output.String(), nil
}

// Token returns a ServiceAccount's token.
func (s *APIServer) Token(ctx context.Context, namespace, name string) (string, error) {
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: ptr.To[int64](7 * 24 * 3600)},
	}
	err := s.SubResource("token").
		Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, request)
	return request.Status.Token, err
}

// KubeconfigFor returns a kubeconfig for this server with the given credentials.
func (s *APIServer) KubeconfigFor(user *clientcmdapi.AuthInfo) ([]byte, error) {
	return kubeconfigOf(s.Config.Host, s.Config.CAData, user)
}

func kubeconfigOf(server string, authority []byte, user *clientcmdapi.AuthInfo) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"testbed": {Server: server, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"testbed": user},
		Contexts:       map[string]*clientcmdapi.Context{"testbed": {Cluster: "testbed", AuthInfo: "testbed"}},
		CurrentContext: "testbed",
	})
}

// writeKubeconfigAs writes a kubeconfig with just a ServiceAccount's rights.
func (s *APIServer) writeKubeconfigAs(ctx context.Context, path, namespace, name string) error {
	token, err := s.Token(ctx, namespace, name)
	if err != nil {
		return err
	}
	kubeconfig, err := s.KubeconfigFor(&clientcmdapi.AuthInfo{Token: token})
	if err != nil {
		return err
	}
	return os.WriteFile(path, kubeconfig, 0o600)
}
