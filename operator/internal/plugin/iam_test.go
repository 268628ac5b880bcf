package plugin

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/iam"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = DescribeTable("The role of a Cloud autoscaler in the management cluster trusts its own ServiceAccount",
	func(cluster string, mode v1alpha1.Mode, release, want string) {
		const autoscaler = v1alpha1.ScalerClusterAutoscaler
		var running v1alpha1.ScalerBinding
		running.Spec.Scaler, running.Status.Cluster, running.Status.Mode = autoscaler, cluster, mode
		running.Status.Scaler = &v1alpha1.ScalerStatus{Release: release}
		var profile v1alpha1.ScalerProfile
		Expect(yaml.Unmarshal([]byte("{placement: Management, clusterAutoscaler: {allowSecondAutoscaler: true}}"),
			&profile.Spec)).To(Succeed())

		s := &session{scalers: suite.Must(app.Scalers(new(app.Defaults())))}
		grant := iam.Grant{For: string(autoscaler), Cloud: scalers.AWS}
		Expect(s.addIdentity(&grant, &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "eu"}},
			&plan.Outlook{
				Bindings: []v1alpha1.ScalerBinding{running}, Profiles: map[string]*v1alpha1.ScalerProfile{"default": &profile},
			},
			[]iam.Bound{{Scaler: autoscaler, Mode: v1alpha1.ModeCloud, Profile: "default"}},
			"arn:aws:iam::111122223333:oidc-provider/issuer.test")).To(Succeed())
		Expect(grant.Subject).To(Equal("system:serviceaccount:prod:" + want))
	},
	Entry("as the first", "eu", v1alpha1.ModeCloud, "eu-cluster-autoscaler", "eu-cluster-autoscaler"),
	Entry("as the second", "eu", v1alpha1.ModeCloud, "eu-cluster-autoscaler-cloud", "eu-cluster-autoscaler-cloud"),
	Entry("as the second to come", "eu", v1alpha1.ModeClusterAPI, "eu-cluster-autoscaler", "eu-cluster-autoscaler-cloud"),
	Entry("beside a second", "eu", v1alpha1.ModeClusterAPI, "eu-cluster-autoscaler-clusterapi", "eu-cluster-autoscaler"),
	Entry("beside another cluster's", "us", v1alpha1.ModeClusterAPI, "us-cluster-autoscaler", "eu-cluster-autoscaler"),
)
