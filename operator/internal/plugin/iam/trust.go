package iam

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// TrustPolicy says who may assume an AWS role.
type TrustPolicy struct {
	Version   string
	Statement []TrustStatement
}

// TrustStatement lets the holders of some web identities assume it.
type TrustStatement struct {
	Effect    string
	Principal struct{ Federated string }
	Action    string
	Condition Condition
}

var oidcProviderARN = regexp.MustCompile(`^arn:aws[a-z-]*:iam::\d{12}:oidc-provider/([^\s:]+(?::\d+)?(?:/\S*)?)$`)

// SignInAs adds the identity that a scaler's ServiceAccount has, if any. With the ARN of the cluster's OIDC provider,
// a grant for AWS gets the trust policy too.
func (g *Grant) SignInAs(namespace, serviceAccount string, credentials v1alpha1.Credentials, provider string) error {
	if annotations := credentials.ServiceAccountAnnotations; g.Cloud == scalers.AWS {
		g.Role = string(annotations[scalers.AWSRoleAnnotation])
	} else {
		g.ClientID = string(annotations[scalers.AzureClientIDAnnotation])
	}
	trusts := provider != "" && g.Cloud == scalers.AWS
	if g.Role != "" || g.ClientID != "" || trusts {
		g.Subject = "system:serviceaccount:" + namespace + ":" + serviceAccount
	}
	if !trusts {
		return nil
	}
	match := oidcProviderARN.FindStringSubmatch(provider)
	if match == nil {
		return fmt.Errorf("--oidc-provider %q is no such ARN; write arn:aws:iam::ACCOUNT:oidc-provider/ISSUER, with no "+
			"https:// before the issuer", provider)
	}
	statement := TrustStatement{
		Effect: "Allow", Action: "sts:AssumeRoleWithWebIdentity",
		Condition: Condition{"StringEquals": {match[1] + ":sub": {g.Subject}, match[1] + ":aud": {audience(credentials)}}},
	}
	statement.Principal.Federated = provider
	g.TrustPolicy = &TrustPolicy{Version: "2012-10-17", Statement: []TrustStatement{statement}}
	return nil
}

// audience is that of the token which the pod identity webhook mounts.
func audience(credentials v1alpha1.Credentials) string {
	return string(cmp.Or(credentials.ServiceAccountAnnotations["eks.amazonaws.com/audience"], "sts.amazonaws.com"))
}
