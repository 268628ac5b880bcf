package api

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// policyUsers are an operator that is installed under another name, and someone who may edit pools and no more.
const policyUsers = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator-elsewhere}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scalerbinding-manager}
subjects: [{kind: ServiceAccount, namespace: operators, name: renamed}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: prod, name: pool-editor}
rules: [{apiGroups: [cluster.x-k8s.io], resources: [machinepools], verbs: [patch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: prod, name: pool-editor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pool-editor}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: pool-editor}]
`

var _ = Describe("The policy for bound pools", Ordered, ContinueOnFailure, func() {
	const (
		mark, claim, orphaned = clusterv1.ReplicasManagedByAnnotation, v1alpha1.ClaimAnnotation, v1alpha1.OrphanedAnnotation

		marked    = "annotations: {" + mark + ": cluster-autoscaler}"
		bound     = "annotations: {" + mark + ": cluster-autoscaler, " + claim + ": web}"
		labelled  = "labels: {" + v1alpha1.PoolLabel + ": web}, "
		unmark    = "{" + mark + ": null}"
		strip     = "null"
		forMark   = "would lose nodes without"
		forClaim  = "only the operator removes"
		scaleSets = "AzureMachinePool"
	)

	newPool := func(kind, infrastructure, metadata string) *unstructured.Unstructured {
		GinkgoHelper()
		pool := testbed.Object(clusterv1.GroupVersion.String(), kind, "prod", "pool-"+rand.String(8))
		selector := map[string]string{"MachineDeployment": "selector: {matchLabels: {pool: web}}"}[kind]
		Expect(server.Manifest(ctx, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {namespace: prod, name: %s, %s}\n"+
			"spec: {clusterName: prod, template: {spec: {clusterName: prod, bootstrap: {dataSecretName: none}, "+
			"infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %s, name: web}}}, %s}",
			pool.GetAPIVersion(), kind, pool.GetName(), metadata, infrastructure, selector))).To(Succeed())
		return pool
	}
	annotate := func(user client.Writer, pool client.Object, annotations string) error {
		patch := suite.Must(yaml.YAMLToJSON([]byte("metadata: {annotations: " + annotations + "}")))
		return user.Patch(ctx, pool, client.RawPatch(types.MergePatchType, patch), client.DryRunAll)
	}
	as := func(user, fieldManager string) client.Client {
		config := rest.CopyConfig(server.Config)
		config.Impersonate.UserName = user
		options := client.Options{Mapper: server.RESTMapper(), FieldValidation: metav1.FieldValidationStrict}
		return client.WithFieldOwner(suite.Must(client.New(config, options)), fieldManager)
	}

	BeforeAll(func() {
		Expect(server.Manifest(ctx, policyUsers)).To(Succeed())
		suite.Must(server.Run(ctx, "kubectl", "apply", "-k", testbed.Root("config", "policy")))
		DeferCleanup(func() { suite.Must(server.Run(ctx, "kubectl", "delete", "-k", testbed.Root("config", "policy"))) })
		pool := newPool("MachinePool", scaleSets, bound)
		Eventually(func() error { return annotate(server, pool, strip) }).Should(MatchError(ContainSubstring(forMark)))
	})

	DescribeTable("judges a tool that has every right", func(kind, infrastructure, metadata, annotations, refusal string) {
		err := annotate(server, newPool(kind, infrastructure, metadata), annotations)
		if refusal == "" {
			Expect(err).NotTo(HaveOccurred())
		} else {
			Expect(err).To(MatchError(ContainSubstring(refusal)))
		}
	},
		Entry("removing the mark", "MachinePool", scaleSets, bound, unmark, forMark),
		Entry("setting the mark to false", "MachinePool", scaleSets, bound, "{"+mark+": 'false'}", forMark),
		Entry("removing the claim first", "MachinePool", scaleSets, bound, "{"+claim+": null}", forClaim),
		Entry("giving the mark another value", "MachinePool", scaleSets, bound, "{"+mark+": ''}", ""),
		Entry("adding clusterctl's annotation for a move", "MachinePool", scaleSets, bound,
			"{clusterctl.cluster.x-k8s.io/delete-for-move: ''}", ""),
		Entry("removing a mark of false", "MachinePool", scaleSets, "annotations: {"+mark+": 'false', "+claim+": web}",
			unmark, ""),
		Entry("unmarking a pool that is not bound", "MachinePool", scaleSets, marked, strip, ""),
		Entry("editing a pool that has no annotation", "MachinePool", scaleSets, "", "{team: web}", ""),
		Entry("unmarking an orphan that its scaler still knows", "MachinePool", scaleSets,
			"annotations: {"+mark+": spot, "+orphaned+": spot}", unmark, forMark),
		Entry("hiding that it does", "MachinePool", scaleSets, "annotations: {"+mark+": spot, "+orphaned+": spot}",
			"{"+orphaned+": null}", forClaim),
		Entry("unmarking in ClusterAPI mode", "MachinePool", scaleSets, labelled+bound, unmark, ""),
		Entry("unmarking there under an external scaler", "MachinePool", scaleSets,
			"annotations: {"+mark+": x, "+claim+`: '{"binding":"web","mode":"ClusterAPI","external":true}'}`, unmark, ""),
		Entry("stripping a MachineDeployment", "MachineDeployment", "AWSMachineTemplate",
			labelled+"annotations: {"+claim+": web}", strip, forClaim),
		Entry("unmarking an AKS pool", "MachinePool", "AzureManagedMachinePool", bound, unmark, ""),
		Entry("unmarking an AKS pool of ASO's", "MachinePool", "AzureASOManagedMachinePool", bound, unmark, ""),
		Entry("unmarking a GKE pool", "MachinePool", "GCPManagedMachinePool", bound, unmark, ""),
		Entry("unmarking a ROSA pool", "MachinePool", "ROSAMachinePool", bound, unmark, ""),
		Entry("stripping an AKS pool", "MachinePool", "AzureManagedMachinePool", bound, strip, forClaim),
	)

	It("lets the bounds change, but not together with the size", func() {
		pool := newPool("MachineDeployment", "AWSMachineTemplate",
			labelled+"annotations: {"+claim+": web, "+clusterv1.AutoscalerMaxSizeAnnotation+": '9'}")
		Expect(server.Merge(ctx, pool, "spec: {replicas: 7}")).To(Succeed())
		const dropped = "metadata: {annotations: {" + clusterv1.AutoscalerMaxSizeAnnotation + ": null}}"
		Expect(server.Merge(ctx, pool, "{"+dropped+", spec: {replicas: 1}}")).
			To(MatchError(ContainSubstring("remove replicas from the manifest first")))
		const lowered = "metadata: {annotations: {" + clusterv1.AutoscalerMaxSizeAnnotation + ": '5'}}"
		Expect(server.Merge(ctx, pool, "{"+lowered+", spec: {replicas: 5}}")).
			To(MatchError(ContainSubstring("give those their live values")))
		Expect(server.Merge(ctx, pool, dropped)).To(Succeed())
	})

	It("knows the operator in any namespace, and not by its field manager alone", func() {
		pool := newPool("MachinePool", scaleSets, bound)
		Expect(annotate(as("system:serviceaccount:operators:renamed", "scalerbinding"), pool, strip)).To(Succeed())
		Expect(annotate(as("pool-editor", "scalerbinding"), pool, strip)).To(MatchError(ContainSubstring(forMark)))
	})

	It("lets a bound pool be deleted", func() {
		pool := newPool("MachinePool", scaleSets, "finalizers: [example.com/slow], "+bound)
		Expect(server.Delete(ctx, pool)).To(Succeed())
		Expect(annotate(server, pool, strip)).To(Succeed())
	})

	It("has the way out that the docs give", func() {
		pool := newPool("MachinePool", scaleSets, bound)
		wayOut := []string{"--field-manager=scalerbinding", claim + "-", orphaned + "-"}
		Expect(read("docs", "gitops.md")).
			To(ContainSubstring("kubectl -n prod annotate machinepool workers %s %s %s\n", wayOut[0], wayOut[1], wayOut[2]))
		suite.Must(
			server.Run(ctx, "kubectl", append([]string{"-n", "prod", "annotate", "machinepool", pool.GetName()}, wayOut...)...))
		Expect(annotate(server, pool, unmark)).To(Succeed())
	})
})
