package api

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const window = "schedules: [{name: a, start: '0 8 * * *', duration: 10h, minReplicas: 2}]"

var _ = DescribeTable("A binding for an external scaler is judged", func(spec, refusal string) {
	judge("ScalerBinding", "poolRef: {name: web}, scaler: external, "+spec, refusal)
},
	Entry(nil, "", ""),
	Entry(nil, "mode: Cloud, capacity: {labels: {a: b}}, freeze: false, deletionPolicy: Orphan", ""),
	Entry(nil, "mode: ClusterAPI, minReplicas: 0, maxReplicas: 5, "+window, ""),
	Entry(nil, "freeze: true", "remove freeze and profileRef"),
	Entry(nil, "profileRef: {name: p}", "remove freeze and profileRef"),
	Entry(nil, "clusterAutoscaler: {priority: 1}", "only for the scaler cluster-autoscaler"),
	Entry(nil, "escalator: {}", "only for the scaler escalator"),
	Entry(nil, "spot: {import: true}", "no other scaler takes one"),
	Entry(nil, "maxReplicas: 5, "+window, "or remove schedules"),
	Entry(nil, "mode: Cloud, minReplicas: 0, maxReplicas: 5, "+window, "or remove schedules"),
)

var _ = DescribeTable("A cloud's own autoscaler takes only bounds", func(scaler string) {
	spec := "poolRef: {name: web}, scaler: " + scaler + ", "
	judge("ScalerBinding", spec+"minReplicas: 1, maxReplicas: 5, "+window, "")
	for _, ignored := range []string{"freeze: true", "capacity: {labels: {a: b}}", "profileRef: {name: p}"} {
		judge("ScalerBinding", spec+ignored, "takes only bounds")
	}
	judge("ScalerBinding", spec+"mode: Cloud", "only for the scaler cluster-autoscaler")
}, Entry(nil, "aks"), Entry(nil, "gke"), Entry(nil, "rosa"))

var _ = DescribeTable("A change of scaler is judged", func(before, after, refusal string) {
	const web = "poolRef: {name: web}, scaler: "
	Expect(server.Manifest(ctx, manifest("ScalerBinding", "judged", web+before))).To(Succeed())
	DeferCleanup(func() error {
		judged := metav1.ObjectMeta{Namespace: "default", Name: "judged"}
		return server.Delete(ctx, &v1alpha1.ScalerBinding{ObjectMeta: judged})
	})
	judge("ScalerBinding", web+after, refusal)
},
	Entry(nil, "external", "cluster-autoscaler, profileRef: {name: p}", ""),
	Entry(nil, "external", "spot, spot: {import: true}", ""),
	Entry(nil, "external, mode: ClusterAPI", "cluster-autoscaler, mode: ClusterAPI", ""),
	Entry(nil, "external, mode: Cloud", "escalator", ""),
	Entry(nil, "external, mode: Cloud", "cluster-autoscaler, mode: ClusterAPI", "mode cannot be changed"),
	Entry(nil, "external", "cluster-autoscaler, mode: ClusterAPI", "mode cannot be changed"),
	Entry(nil, "external, mode: Cloud", "external", "mode cannot be changed"),
	Entry(nil, "cluster-autoscaler", "external", "set deletionPolicy Orphan"),
	Entry(nil, "gke", "rosa", "scaler cannot be changed"),
)
