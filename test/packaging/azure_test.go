package packaging

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// azureTokens is where the operator looks for its token.
const azureTokens = "/var/run/secrets/azure/tokens"

var _ = DescribeTable("The operator has a token for Azure, with no webhook, in", func(load func() manifests) {
	pod := only[appsv1.Deployment](load(), "Deployment").Spec.Template.Spec
	var mount corev1.VolumeMount
	Expect(pod.Containers[0].VolumeMounts).To(ContainElement(HaveField("MountPath", azureTokens), &mount))
	Expect(pod.Volumes).To(ContainElement(And(HaveField("Name", mount.Name), HaveField("Projected.Sources", ConsistOf(
		HaveField("ServiceAccountToken",
			And(HaveField("Audience", "api://AzureADTokenExchange"), HaveField("Path", "azure-identity-token"))))))))
},
	Entry("config/default", fromConfig),
	Entry("the bundle", func() manifests { return fromBundle("Role") }),
	Entry("the chart", func() manifests { return fromChart("") }),
)

var _ = DescribeTable("The chart leaves the token for Azure to values that have a volume", func(name, path string) {
	pod := only[appsv1.Deployment](fromChart("{extraVolumes: [{name: "+name+", secret: {secretName: own}}], "+
		"extraVolumeMounts: [{name: "+name+", mountPath: "+path+"}]}"), "Deployment").Spec.Template.Spec
	Expect(pod.Volumes).To(ConsistOf(HaveField("Secret.SecretName", "own")))
	Expect(pod.Containers[0].VolumeMounts).To(ConsistOf(HaveField("MountPath", path)))
},
	Entry("of the same name", "azure-identity-token", "/token"),
	Entry("at the same path", "token", azureTokens+"/"),
	Entry("for the file itself", "token", azureTokens+"/azure-identity-token"),
)
