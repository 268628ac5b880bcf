package scalers

import "github.com/scalerbinding/scalerbinding/api/v1alpha1"

// The annotations of a ServiceAccount by which a cloud's webhook gives its pods an identity.
const (
	AWSRoleAnnotation       = "eks.amazonaws.com/role-arn"
	AzureClientIDAnnotation = "azure.workload.identity/client-id"
)

// NodeIdentityAdvice names the usual reason why a scaler that relies on its node's identity does not start. It is empty
// for a scaler that has an identity of its own, or needs none.
func NodeIdentityAdvice(cloud Cloud, credentials v1alpha1.Credentials) string {
	switch annotations := credentials.ServiceAccountAnnotations; {
	case credentials.SecretRef != nil:
	case cloud == AWS && annotations[AWSRoleAnnotation] == "":
		return "the scaler has no credentials in a ScalerProfile, and a pod cannot use its node's role where IMDSv2 is " +
			"required with a hop limit of 1, as is usual on EKS; if its log says that it found no credentials, give it a " +
			"web identity in credentials.serviceAccountAnnotations, or give the nodes httpPutResponseHopLimit: 2"
	case cloud == Azure && annotations[AzureClientIDAnnotation] == "":
		return "the scaler has no credentials in a ScalerProfile, so it needs its node to have a managed identity; " +
			"if its log says that it cannot sign in, set credentials or azureUserAssignedIdentityID"
	}
	return ""
}
