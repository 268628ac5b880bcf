package scalers

import corev1 "k8s.io/api/core/v1"

// AWSCredentialKeys are the variables that every AWS SDK reads its keys from.
func AWSCredentialKeys() []CredentialKey {
	return []CredentialKey{
		{Name: "AWS_ACCESS_KEY_ID"}, {Name: "AWS_SECRET_ACCESS_KEY"}, {Name: "AWS_SESSION_TOKEN", Optional: true},
	}
}

// AWSEnv names the region, which the SDK would otherwise ask the instance metadata service for.
func AWSEnv(group Group) []corev1.EnvVar {
	return []corev1.EnvVar{{Name: "AWS_REGION", Value: Literal(group.Region)}}
}
