package e2e

import (
	"encoding/json"
	"maps"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// fixture is all that a manager stored for the binding named web.
type fixture struct {
	Binding v1alpha1.ScalerBinding `json:"binding"`
	// Pool has the pool's labels and annotations, and the operator's entries in its managed fields.
	Pool metav1.ObjectMeta `json:"pool"`
	// Scaling is the patch that gives an AKS pool its bounds.
	Scaling    string             `json:"scaling,omitempty"`
	Tags       map[string]string  `json:"tags,omitempty"`
	SpotGroups []spotserver.Group `json:"spotGroups,omitempty"`
	// Workload and Management have the Helm releases, with their objects.
	Workload   []unstructured.Unstructured `json:"workload,omitempty"`
	Management []unstructured.Unstructured `json:"management,omitempty"`
}

// groupTags returns the tags of whichever kind of group the pool has, or nil.
func groupTags(pool *testbed.Pool) map[string]string {
	GinkgoHelper()
	switch pool.Infrastructure().GetKind() {
	case "AWSMachinePool":
		return must(tagsOf(pool)())
	case "AzureMachinePool":
		return tagsOn("RG-"+cluster.Name, "Set-"+pool.Name)
	}
	return nil
}

func record(pool *testbed.Pool) *fixture {
	GinkgoHelper()
	live := must(pool.Get(ctx))
	f := &fixture{
		Binding: *must(binding("web").get()), Pool: metav1.ObjectMeta{Labels: live.Labels, Annotations: live.Annotations},
		Tags:     groupTags(pool),
		Workload: releaseObjects(cluster.Workload), Management: releaseObjects(bed.Management),
	}
	f.Binding.ObjectMeta = metav1.ObjectMeta{
		Namespace: cluster.Name, Name: "web", Labels: f.Binding.Labels, Annotations: f.Binding.Annotations,
		Finalizers: f.Binding.Finalizers,
	}
	for _, entry := range live.ManagedFields {
		if strings.HasPrefix(entry.Manager, "scalerbinding") {
			f.Pool.ManagedFields = append(f.Pool.ManagedFields, entry)
		}
	}
	infra := pool.Infrastructure()
	Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(infra), infra)).To(Succeed())
	if scaling, found, _ := unstructured.NestedMap(infra.Object, "spec", "scaling"); found {
		f.Scaling = "spec: {scaling: " + string(must(json.Marshal(scaling))) + "}"
	}
	for _, text := range bed.Spot.Groups(cluster.Name) {
		var group spotserver.Group
		Expect(json.Unmarshal([]byte(text), &group)).To(Succeed())
		f.SpotGroups = append(f.SpotGroups, group)
	}
	return f
}

func releaseObjects(server *testbed.APIServer) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	Expect(
		list.UnmarshalJSON([]byte(must(server.Run(ctx, "kubectl", "get", "-A", "-o", "json", "--show-managed-fields", "-l",
			v1alpha1.ClusterNameLabel+"="+cluster.Name,
			"secrets,configmaps,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings,deployments"))))).
		To(Succeed())
	for _, object := range list.Items {
		for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "generation"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		delete(object.Object, "status")
	}
	return list.Items
}

// restore puts it all back. Only the ids that servers hand out are new.
func (f *fixture) restore(pool *testbed.Pool) {
	GinkgoHelper()
	for _, group := range f.SpotGroups {
		recorded, _ := group["id"].(string)
		delete(group, "id")
		id := bed.Spot.AddGroup(cluster.Name, 0, group)
		f.Pool.Annotations[v1alpha1.LinkAnnotation] = strings.Replace(f.Pool.Annotations[v1alpha1.LinkAnnotation], recorded,
			id, 1)
		f.Binding.Status.LinkedGroup.ID = id
	}
	switch pool.Infrastructure().GetKind() {
	case "AWSMachinePool":
		Expect(bed.AWS.Tag(ctx, pool.GroupName, f.Tags)).To(Succeed())
		f.Binding.Status.Group = *must(pool.Group(ctx)).Raw.AutoScalingGroupARN
	case "AzureMachinePool":
		bed.Azure().With("RG-"+cluster.Name, "Set-"+pool.Name, func(set *azureserver.ScaleSet) {
			set.Tags = maps.Clone(f.Tags)
		})
	case "AzureManagedMachinePool":
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), f.Scaling)).To(Succeed())
	}

	// The test bed had paused these pools when they were recorded.
	delete(f.Pool.Annotations, "cluster.x-k8s.io/paused")
	// The second patch only says who wrote what.
	object := pool.Object()
	for _, metadata := range []metav1.ObjectMeta{
		{Labels: f.Pool.Labels, Annotations: f.Pool.Annotations}, {ManagedFields: f.Pool.ManagedFields},
	} {
		Expect(bed.Management.Merge(ctx, object, "metadata: "+string(must(json.Marshal(metadata))))).To(Succeed())
	}
	status := f.Binding.Status
	f.Binding.Annotations[v1alpha1.PoolUIDAnnotation], status.Pool.UID = string(object.GetUID()), object.GetUID()
	Expect(bed.Management.Create(ctx, &f.Binding)).To(Succeed())
	f.Binding.Status = status
	Expect(bed.Management.Status().Update(ctx, &f.Binding)).To(Succeed())

	for server, objects := range map[*testbed.APIServer][]unstructured.Unstructured{
		cluster.Workload: f.Workload, bed.Management: f.Management,
	} {
		for _, object := range objects {
			Expect(server.Create(ctx, &object)).To(Succeed())
		}
	}
}
