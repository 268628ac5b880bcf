package iam

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

func TestSignInAs(t *testing.T) {
	const provider = "arn:aws:iam::111122223333:oidc-provider/issuer.test/id/1"
	g := NewWithT(t)
	credentials := v1alpha1.Credentials{ServiceAccountAnnotations: map[string]v1alpha1.AnnotationValue{
		scalers.AWSRoleAnnotation: "role", scalers.AzureClientIDAnnotation: "client",
	}}
	signIn := func(cloud scalers.Cloud, credentials v1alpha1.Credentials, provider string) ([]byte, error) {
		grant := Grant{Cloud: cloud}
		if err := grant.SignInAs("kube-system", "escalator", credentials, provider); err != nil {
			return nil, err
		}
		return json.Marshal(grant)
	}
	const subject = `"system:serviceaccount:kube-system:escalator"`
	g.Expect(signIn(scalers.AWS, credentials, provider)).To(ContainSubstring(`"role":"role","subject":` + subject +
		`,"trustPolicy":{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Federated":"` + provider +
		`"},"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{` +
		`"issuer.test/id/1:aud":["sts.amazonaws.com"],"issuer.test/id/1:sub":[` + subject + `]}}}]}`))
	g.Expect(signIn(scalers.Azure, credentials, provider)).
		To(ContainSubstring(`"clientID":"client","subject":` + subject + `,"document"`))
	g.Expect(signIn(scalers.AWS, v1alpha1.Credentials{}, "")).NotTo(ContainSubstring("subject"))
	for _, wrong := range []string{"https://issuer.test", "arn:aws:iam::111122223333:oidc-provider/https://issuer.test"} {
		g.Expect(signIn(scalers.AWS, credentials, wrong)).Error().To(MatchError(ContainSubstring("no such ARN")))
	}
}
