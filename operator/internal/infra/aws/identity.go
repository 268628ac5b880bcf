package aws

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

const (
	controllerIdentity = "AWSClusterControllerIdentity"
	staticIdentity     = "AWSClusterStaticIdentity"
	roleIdentity       = "AWSClusterRoleIdentity"

	// staticKeysLifetime is how long a rotated Secret can go unnoticed.
	staticKeysLifetime = time.Minute
)

type identityRef struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func (r identityRef) String() string { return r.Kind + " " + r.Name }

// identitySpec is the spec of any of the three kinds of identity. It leaves out policyARNs, which CAPA never applies.
type identitySpec struct {
	// Kind is not a field of CAPA's. It is filled in from the reference.
	Kind              string                   `json:"kind"`
	AllowedNamespaces *infra.AllowedNamespaces `json:"allowedNamespaces"`
	SecretRef         string                   `json:"secretRef"`
	RoleARN           string                   `json:"roleARN"`
	ExternalID        string                   `json:"externalID"`
	SessionName       string                   `json:"sessionName"`
	DurationSeconds   int32                    `json:"durationSeconds"`
	InlinePolicy      string                   `json:"inlinePolicy"`
	SourceIdentityRef *identityRef             `json:"sourceIdentityRef"`
}

// account returns the session for a cluster's identity and region. Every link is checked every time, so a namespace
// that loses its permission does not live on a cached session.
func (p *Provider) account(ctx context.Context, namespace string, settings *clusterSpec) (*account, error) {
	chain, err := p.identityChain(ctx, namespace, settings.IdentityRef)
	if err != nil {
		return nil, err
	}
	key := digest.Of(settings.Region, chain)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.accounts[key] == nil {
		config := p.base.Copy()
		// A web identity signs in to STS in the region that it was loaded with, and cannot do without one.
		if config.Region == "" {
			if config, err = p.loadConfig(ctx, settings.Region); err != nil {
				return nil, err
			}
		}
		config.Region = settings.Region
		for _, link := range slices.Backward(chain) {
			config.Credentials = awssdk.NewCredentialsCache(p.credentials(config, link))
		}
		if p.accounts[key] = newAccount(config); len(chain) > 0 {
			p.accounts[key].role = chain[0].RoleARN
		}
	}
	return p.accounts[key], nil
}

// identityChain follows an identity to its source. The operator's own credentials, where it may end, are not a link.
func (p *Provider) identityChain(ctx context.Context, namespace string, ref *identityRef) ([]identitySpec, error) {
	var chain []identitySpec
	var path []string
	for ref != nil {
		cycle := slices.Contains(path, ref.String())
		path = append(path, ref.String())
		if cycle {
			return nil, problem.New(v1alpha1.ReasonIdentityNotAllowed,
				"the identities form a cycle (%s); correct a sourceIdentityRef", strings.Join(path, " -> "))
		}
		spec, err := p.identity(ctx, namespace, *ref)
		if err != nil {
			return nil, err
		}
		if ref.Kind == controllerIdentity {
			break
		}
		spec.Kind = ref.Kind
		ref, spec.SourceIdentityRef, spec.AllowedNamespaces = spec.SourceIdentityRef, nil, nil
		chain = append(chain, *spec)
	}
	return chain, nil
}

func (p *Provider) identity(ctx context.Context, namespace string, ref identityRef) (*identitySpec, error) {
	if ref.Kind != staticIdentity && ref.Kind != roleIdentity &&
		ref != (identityRef{Kind: controllerIdentity, Name: "default"}) {
		return nil, problem.New(v1alpha1.ReasonIdentityNotAllowed,
			"%s is not an identity that CAPA accepts; use a static or role identity, or the %s named default", ref,
			controllerIdentity)
	}
	var object struct {
		Spec identitySpec `json:"spec"`
	}
	err := p.objects.Get(ctx, "", clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: ref.Kind, Name: ref.Name,
	}, &object)
	if err != nil {
		return nil, infra.MissingIdentity(err)
	}
	object.Spec.AllowedNamespaces.DropEmptySelector()
	return &object.Spec, object.Spec.AllowedNamespaces.Check(ctx, p.objects.Reader, namespace, ref.String())
}

func (p *Provider) credentials(source awssdk.Config, link identitySpec) awssdk.CredentialsProvider {
	if link.Kind == staticIdentity {
		return awssdk.CredentialsProviderFunc(func(ctx context.Context) (awssdk.Credentials, error) {
			return p.staticKeys(ctx, link.SecretRef)
		})
	}
	return stscreds.NewAssumeRoleProvider(sts.NewFromConfig(
		source), link.RoleARN, func(options *stscreds.AssumeRoleOptions) {
		options.RoleSessionName = link.SessionName
		options.Duration = time.Duration(link.DurationSeconds) * time.Second
		if link.ExternalID != "" {
			options.ExternalID = &link.ExternalID
		}
		if link.InlinePolicy != "" {
			options.Policy = &link.InlinePolicy
		}
	})
}

func (p *Provider) staticKeys(ctx context.Context, name string) (awssdk.Credentials, error) {
	key := client.ObjectKey{Namespace: p.secretNamespace, Name: name}
	var secret corev1.Secret
	if err := p.secrets.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
		return awssdk.Credentials{}, fmt.Errorf("reading Secret %s: %w", key, err)
	}
	keys := awssdk.Credentials{
		AccessKeyID:     string(secret.Data["AccessKeyID"]),
		SecretAccessKey: string(secret.Data["SecretAccessKey"]),
		SessionToken:    string(secret.Data["SessionToken"]),
		CanExpire:       true,
		Expires:         time.Now().Add(staticKeysLifetime),
	}
	if !keys.HasKeys() {
		return keys, problem.New(v1alpha1.ReasonCloudUnavailable,
			"Secret %s of the cluster's %s is missing, or lacks AccessKeyID or SecretAccessKey; mend it, "+
				"or name CAPA's namespace in --capa-namespace",
			key, staticIdentity)
	}
	return keys, nil
}
