package infra

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A group's tags name another Cluster", func(tags map[string]string, expected string) {
	Expect((&Ownership{TagPrefix: "cluster/", Cluster: "prod"}).OtherCluster(tags)).To(Equal(expected))
},
	Entry("when that one owns it", map[string]string{"cluster/staging": "owned"}, "staging"),
	Entry("even if ours shares it", map[string]string{"cluster/staging": "owned", "cluster/prod": "shared"}, "staging"),
	Entry("not when ours owns it too", map[string]string{"cluster/staging": "owned", "cluster/prod": "owned"}, ""),
	Entry("not when that one only shares it", map[string]string{"cluster/staging": "shared"}, ""),
	Entry("not for Azure's spelling of ours", map[string]string{"cluster/Prod": "owned"}, ""),
	Entry("not when it was made by hand", map[string]string{"team": "owned"}, ""),
)
