package openstack

import (
	"context"
	"crypto/tls"
	"fmt"

	"github.com/gophercloud/gophercloud/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
