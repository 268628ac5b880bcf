package profile_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
)

var enabled, disabled = autoscaler("scaleDown: Enabled"), autoscaler("scaleDown: Disabled")

var _ = DescribeTable("scaleDown", func(own string, shared []string, disabledBy, want string) {
	status := &v1alpha1.ScalerBindingStatus{InstalledWith: v1alpha1.InstalledWith{ClusterProfiles: []string{"old"}}}
	if disabledBy != "" {
		status.ScaleDown = &v1alpha1.ScaleDownStatus{State: v1alpha1.ScaleDownDisabled, SetBy: disabledBy}
	}
	found := input(own, shared...).ScaleDownSince(status)
	Expect(string(found.State) + " by " + found.SetBy).To(Equal(want))
},
	Entry("is unset unless a layer sets it", "", []string{""}, "", " by "),
	Entry("is the last layer's", "", []string{enabled, disabled, ""}, "", "Disabled by ClusterScalerProfile b"),
	Entry("is the ScalerProfile's above all", enabled, []string{disabled}, "", "Enabled by ScalerProfile own"),
	Entry("ends when it is unset", "", nil, "ScalerProfile own", " by "),
	Entry("ends with a layer that gave no settings", "", nil, "ClusterScalerProfile incident", " by "),
	Entry("outlasts a ScalerProfile that has gone", none, nil, "ScalerProfile own", "Disabled by ScalerProfile own"),
	Entry("outlasts a layer that has slipped", "", []string{enabled}, "ClusterScalerProfile old",
		"Disabled by ClusterScalerProfile old"),
	Entry("unless the ScalerProfile says otherwise", enabled, nil, "ClusterScalerProfile old",
		"Enabled by ScalerProfile own"),
)

var _ = It("scaleDown is none of a scaler's settings", func() {
	Expect(profile.Resolve(input(disabled)).Spec).To(Equal(&v1alpha1.ScalerProfileSpec{}))
	Expect(profile.Resolve(input(none, disabled)).ClusterProfiles).To(BeEmpty())
	both := profile.Resolve(input(disabled, autoscaler("scaleDown: Disabled, scanInterval: 5s")))
	Expect(both.Spec).To(Equal(parse[v1alpha1.ScalerProfileSpec](autoscaler("scanInterval: 5s"))))
})
