package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

const identityKind = "AzureClusterIdentity"

var environments = map[string]azcloud.Configuration{
	"": azcloud.AzurePublic, "AzurePublicCloud": azcloud.AzurePublic, "AzureChinaCloud": azcloud.AzureChina,
	"AzureUSGovernmentCloud": azcloud.AzureGovernment,
}

// identity is an AzureClusterIdentity, with its secret.
type identity struct {
	identityObject
	secret []byte
}

type identityObject struct {
	Spec struct {
		Type              string                   `json:"type"`
		TenantID          string                   `json:"tenantID"`
		ClientID          string                   `json:"clientID"`
		CertPath          string                   `json:"certPath"`
		ClientSecret      corev1.SecretReference   `json:"clientSecret"`
		AllowedNamespaces *infra.AllowedNamespaces `json:"allowedNamespaces"`
	} `json:"spec"`
}

// account returns the session for a cluster's identity, subscription and cloud. Where only CAPZ can have one, the error
// is a noAccess.
func (p *Provider) account(ctx context.Context, namespace string, settings *clusterSpec) (*account, error) {
	if settings.IdentityRef.Name == "" {
		return nil, problem.New(v1alpha1.ReasonIdentityNotAllowed, "the cluster has no identityRef; name an %s there",
			identityKind)
	}
	key := client.ObjectKey{Namespace: cmp.Or(settings.IdentityRef.Namespace, namespace), Name: settings.IdentityRef.Name}
	found, err := p.identities.Get(key, func() (*identity, error) { return p.readIdentity(ctx, key) })
	if err != nil {
		return nil, err
	}
	if err := found.Spec.AllowedNamespaces.Check(ctx, p.objects.Reader, namespace,
		identityKind+" "+key.String()); err != nil {
		return nil, err
	}
	if denied := found.outOfReach(key, settings); denied != nil {
		return nil, *denied
	}

	session := digest.Of(settings.Environment, settings.SubscriptionID, found.Spec.Type, found.Spec.TenantID,
		found.Spec.ClientID, found.secret)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.accounts[session] == nil {
		options := azcore.ClientOptions{Cloud: environments[settings.Environment], Transport: p.transport}
		credential, err := found.credential(options)
		if err != nil {
			return nil, problem.New(v1alpha1.ReasonIdentityNotAllowed, "%s %s cannot be used by the operator: %v", identityKind,
				key, err)
		}
		if p.accounts[session], err = newAccount(settings.SubscriptionID, credential, options); err != nil {
			return nil, err
		}
	}
	return p.accounts[session], nil
}

func (p *Provider) readIdentity(ctx context.Context, key client.ObjectKey) (*identity, error) {
	found := &identity{}
	err := p.live.Get(ctx, key.Namespace, clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: identityKind, Name: key.Name,
	}, &found.identityObject)
	if err != nil {
		return nil, infra.MissingIdentity(err)
	}
	ref := found.Spec.ClientSecret
	if ref.Name == "" {
		return found, nil
	}
	var secret corev1.Secret
	err = p.live.Reader.Get(ctx, client.ObjectKey{Namespace: cmp.Or(ref.Namespace, key.Namespace), Name: ref.Name},
		&secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the Secret of %s %s: %w", identityKind, key, err)
	}
	found.secret = secret.Data["clientSecret"]
	return found, nil
}

func (i *identity) credential(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	spec := i.Spec
	switch spec.Type {
	case "WorkloadIdentity":
		file := cmp.Or(os.Getenv("AZURE_FEDERATED_TOKEN_FILE"), "/var/run/secrets/azure/tokens/azure-identity-token")
		credential, err := azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
			ClientOptions: options, TenantID: spec.TenantID, ClientID: spec.ClientID, TokenFilePath: file,
		})
		return federated{credential, file}, err
	case "UserAssignedMSI":
		return azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{
			ClientOptions: options, ID: azidentity.ClientID(spec.ClientID),
		})
	}
	if len(i.secret) == 0 {
		return nil, errors.New("the Secret in its spec.clientSecret is missing or has no key clientSecret")
	}
	if spec.Type != "ServicePrincipalCertificate" {
		return azidentity.NewClientSecretCredential(spec.TenantID, spec.ClientID, string(i.secret),
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	}
	certificates, key, err := azidentity.ParseCertificates(i.secret, nil)
	if err != nil {
		return nil, errors.New("its Secret does not hold a certificate with its key")
	}
	return azidentity.NewClientCertificateCredential(spec.TenantID, spec.ClientID, certificates, key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options})
}

// federated names its token's file when that is missing. It looks only when a token is needed, since the plugin locates
// pools too, and never has the file.
type federated struct {
	azcore.TokenCredential
	file string
}

func (f federated) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	if _, err := os.Stat(f.file); err != nil {
		return azcore.AccessToken{}, fmt.Errorf(
			"the operator has no file %s; project a ServiceAccount token there, with the audience api://AzureADTokenExchange",
			f.file)
	}
	return f.TokenCredential.GetToken(ctx, options)
}
