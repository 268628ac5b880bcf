package testbed

import (
	"context"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
)

// NoProviderAnnotation keeps Cluster API's manager from a pool whose machines nothing would make. The paused annotation
// would do that too, but the operator reports that one.
const NoProviderAnnotation = "cluster.x-k8s.io/paused-by-testbed"

// The manager's first step with a pool is to add its finalizer, so it gets no further.
const noProviderPolicy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-provider}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: [v1beta2]
      operations: [UPDATE]
      resources: [machinepools, machinedeployments]
  matchConditions:
  - {name: manager, expression: "request.userInfo.username == 'capi'"}
  validations:
  - expression: "!has(object.metadata.annotations) || !('` + NoProviderAnnotation + `' in object.metadata.annotations)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-provider}
spec: {policyName: no-provider, validationActions: [Deny]}
`

// providerKubeconfig gives a provider's manager the admin's rights under its own name, which the policy goes by.
func (b *Bed) providerKubeconfig(ctx context.Context, name string) (string, error) {
	config, err := clientcmd.LoadFromFile(b.Management.Kubeconfig)
	if err != nil {
		return "", err
	}
	for _, user := range config.AuthInfos {
		user.Impersonate, user.ImpersonateGroups = name, []string{"system:masters"}
	}
	path := filepath.Join(b.Dir, name+".kubeconfig")
	if err := clientcmd.WriteToFile(*config, path); err != nil {
		return "", err
	}
	return path, b.Management.Manifest(ctx, noProviderPolicy)
}
