package openstack

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

type identityRef struct {
	Type      string `json:"type"`
	Name      string `json:"name"`
	CloudName string `json:"cloudName"`
	Region    string `json:"region"`
}

type loginKey struct {
	namespace string
	ref       identityRef
}

// login is one cloud of a clouds.yaml.
type login struct {
	auth      gophercloud.AuthOptions
	endpoints gophercloud.EndpointOpts
	tls       *tls.Config
	digest    string
}

func (p *Provider) readLogin(ctx context.Context, key loginKey) (*login, error) {
	name, err := p.secretOf(ctx, key)
	if err != nil {
		return nil, err
	}
	var secret corev1.Secret
	if err := p.live.Reader.Get(ctx, name, &secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", name, err)
	}
	return parseLogin(name.String(), secret.Data["clouds.yaml"], secret.Data["cacert"], key.ref)
}

// secretOf names the Secret in the cluster's own namespace, or the one of a cluster identity that it may use.
func (p *Provider) secretOf(ctx context.Context, key loginKey) (client.ObjectKey, error) {
	if key.ref.Type != "ClusterIdentity" {
		return client.ObjectKey{Namespace: key.namespace, Name: key.ref.Name}, nil
	}
	var identity struct {
		Spec struct {
			SecretRef         corev1.SecretReference `json:"secretRef"`
			NamespaceSelector *metav1.LabelSelector  `json:"namespaceSelector"`
		} `json:"spec"`
	}
	ref := clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: "OpenStackClusterIdentity", Name: key.ref.Name,
	}
	if err := p.live.Get(ctx, "", ref, &identity); err != nil {
		return client.ObjectKey{}, infra.MissingIdentity(err)
	}
	allowed := &infra.AllowedNamespaces{Selector: identity.Spec.NamespaceSelector}
	allowed.DropEmptySelector()
	if err := allowed.Check(ctx, p.objects.Reader, key.namespace, ref.Kind+" "+ref.Name); err != nil {
		return client.ObjectKey{}, err
	}
	return client.ObjectKey{Namespace: identity.Spec.SecretRef.Namespace, Name: identity.Spec.SecretRef.Name}, nil
}

// parseLogin hands gophercloud only a vetted copy of the one cloud, since it reads any file that a clouds.yaml names.
func parseLogin(secret string, text, authority []byte, ref identityRef) (*login, error) {
	// The parsers' own errors are left out, because they can quote the credentials.
	invalid := problem.New(v1alpha1.ReasonInvalidCredentials,
		"Secret %s is missing, or its clouds.yaml has no usable cloud %q; mend it, or the cluster's identityRef", secret,
		ref.CloudName)
	var all clouds.Clouds
	if yaml.Unmarshal(text, &all) != nil || all.Clouds[ref.CloudName].AuthInfo == nil {
		return nil, invalid
	}
	chosen := all.Clouds[ref.CloudName]
	// A cacert path is usual, for the nodes' sake. CAPO ignores it and goes by the Secret's own key, as we do.
	if chosen.ClientCertFile != "" || chosen.ClientKeyFile != "" || chosen.CACertFile != "" && len(authority) == 0 {
		return nil, problem.New(v1alpha1.ReasonUnsafeKubeconfig,
			"the clouds.yaml in Secret %s names a file, which would be read in the operator's pod; remove cert and key, "+
				"and put the CA in the Secret's key cacert", secret)
	}
	chosen.CACertFile = ""
	vetted, err := yaml.Marshal(clouds.Clouds{Clouds: map[string]clouds.Cloud{ref.CloudName: chosen}})
	if err != nil {
		return nil, invalid
	}
	const none = "clouds: {}"
	found := &login{digest: digest.Of(vetted, authority, ref.Region)}
	found.auth, found.endpoints, found.tls, err = clouds.Parse(clouds.WithCloudName(ref.CloudName),
		clouds.WithRegion(ref.Region),
		clouds.WithCloudsYAML(bytes.NewReader(vetted)), clouds.WithSecureYAML(strings.NewReader(none)),
		clouds.WithCloudsPublicYAML(strings.NewReader(none)))
	if err != nil {
		return nil, invalid
	}
	found.auth.AllowReauth = found.auth.TokenID == ""
	if len(authority) > 0 {
		if found.tls.RootCAs = x509.NewCertPool(); !found.tls.RootCAs.AppendCertsFromPEM(authority) {
			return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
				"the key cacert of Secret %s holds no PEM certificate; mend it", secret)
		}
	}
	return found, nil
}

// observed counts calls by their method alone, since every site has paths of its own.
type observed struct{ next http.RoundTripper }

func (o observed) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := o.next.RoundTrip(request)
	cloudcall.Observe("openstack", request.Method, response)
	return response, err
}
