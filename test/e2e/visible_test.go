package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// visibleState is all that users see of the binding named web, by part. A part that is not there is nil.
func visibleState(pool *testbed.Pool) map[string]any {
	GinkgoHelper()
	state := map[string]any{
		"binding": nil, "status": nil, "pool": visiblePool(pool), "scalerStarts": cluster.Scalers.Starts(),
		"workloadCluster": visibleRelease(cluster.Workload), "managementCluster": visibleRelease(bed.Management),
		"events": lastingEvents(),
	}
	b, err := binding("web").get()
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	if err == nil {
		state["binding"] = metav1.ObjectMeta{Labels: b.Labels, Annotations: b.Annotations, Finalizers: b.Finalizers}
		state["status"] = b.Status
	}
	if tags := groupTags(pool); tags != nil {
		state["tags"] = tags
	}
	if groups := bed.Spot.Groups(cluster.Name); groups != nil {
		state["spotGroups"] = json.RawMessage("[" + strings.Join(groups, ",") + "]")
	}
	if infra := pool.Infrastructure(); infra.GetKind() == "AzureManagedMachinePool" {
		Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(infra), infra)).To(Succeed())
		state["agentPool"] = infra.Object["spec"]
	}
	return state
}

func visiblePool(pool *testbed.Pool) map[string]any {
	GinkgoHelper()
	live := must(pool.Get(ctx))
	// Who owns a field decides whether someone's next server-side apply removes it.
	owned := map[string]*metav1.FieldsV1{}
	for _, entry := range live.ManagedFields {
		if strings.HasPrefix(entry.Manager, "scalerbinding") {
			owned[fmt.Sprintf("%s (%s)", entry.Manager, entry.Operation)] = entry.FieldsV1
		}
	}
	return map[string]any{
		"labels": live.Labels, "annotations": live.Annotations, "replicas": live.Spec.Replicas, "managedFields": owned,
	}
}

// visibleRelease has each object with the cluster's label, by kind and name.
func visibleRelease(server *testbed.APIServer) map[string]any {
	GinkgoHelper()
	objects := map[string]any{}
	for kind, list := range map[string]client.ObjectList{
		"Secret": &corev1.SecretList{}, "ConfigMap": &corev1.ConfigMapList{}, "Deployment": &appsv1.DeploymentList{},
		"ServiceAccount": &corev1.ServiceAccountList{}, "Role": &rbacv1.RoleList{},
		"RoleBinding": &rbacv1.RoleBindingList{}, "ClusterRole": &rbacv1.ClusterRoleList{},
		"ClusterRoleBinding": &rbacv1.ClusterRoleBindingList{},
	} {
		Expect(server.List(ctx, list, client.MatchingLabels{v1alpha1.ClusterNameLabel: cluster.Name})).To(Succeed())
		for _, item := range must(meta.ExtractList(list)) {
			object := must(meta.Accessor(item))
			objects[kind+" "+path.Join(object.GetNamespace(), object.GetName())] = visibleContent(item)
		}
	}
	return objects
}

// visibleContent leaves out most of what follows from a release's chart and values.
func visibleContent(object runtime.Object) any {
	GinkgoHelper()
	switch object := object.(type) {
	case *appsv1.Deployment:
		return map[string]any{
			"generation": object.Generation, "selector": object.Spec.Selector, "pod": object.Spec.Template.ObjectMeta,
		}
	case *corev1.ConfigMap:
		return map[string]any{"labels": object.Labels, "data": object.Data}
	case *corev1.Secret:
		if object.Labels["owner"] == "helm" {
			return visibleRevision(object)
		}
		return map[string]any{"labels": object.Labels, "keys": slices.Sorted(maps.Keys(object.Data))}
	}
	return "exists"
}

// visibleRevision has a digest of the chart, since any change to that makes a new revision of every release.
func visibleRevision(record *corev1.Secret) map[string]any {
	GinkgoHelper()
	var stored struct {
		Config map[string]any
		Chart  struct {
			Values    map[string]any
			Templates []struct{ Name, Data string }
		}
	}
	Expect(json.Unmarshal(helmRecordText(record), &stored)).To(Succeed())
	templates := map[string]string{}
	for _, file := range stored.Chart.Templates {
		templates[file.Name] = file.Data
	}
	labels := maps.Clone(record.Labels)
	delete(labels, "createdAt")
	delete(labels, "modifiedAt")
	return map[string]any{
		"labels": labels, "values": stored.Config, "chartDigest": storedDigest(templates, stored.Chart.Values),
	}
}

func helmRecordText(record *corev1.Secret) []byte {
	GinkgoHelper()
	compressed := base64.NewDecoder(base64.StdEncoding, bytes.NewReader(record.Data["release"]))
	return must(io.ReadAll(must(gzip.NewReader(compressed))))
}

// passingReasons have an event only if the operator happens to look while they hold.
var passingReasons = []string{
	v1alpha1.ReasonWaitingForProvider, v1alpha1.ReasonScalerStarting, v1alpha1.ReasonScalerStopping,
	v1alpha1.ReasonHandingOver, v1alpha1.ReasonScalerStale,
}

// lastingEvents lists the distinct events of the cluster's bindings. They are sent in no fixed order, so it sorts them.
func lastingEvents() (events []string) {
	GinkgoHelper()
	var list eventsv1.EventList
	ofBindings := client.MatchingFields{"regarding.kind": "ScalerBinding"}
	Expect(bed.Management.List(ctx, &list, client.InNamespace(cluster.Name), ofBindings)).To(Succeed())
	for _, event := range list.Items {
		if !slices.Contains(passingReasons, event.Reason) {
			events = append(events, fmt.Sprintf("%s %s (action %s, from %s) %s",
				event.Type, event.Reason, event.Action, event.ReportingController, event.Note))
		}
	}
	return distinct(events)
}
