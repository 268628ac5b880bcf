package helm

import (
	"errors"
	"net/http"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// cutOff lets so many writes through, and then nothing at all.
type cutOff struct {
	next http.RoundTripper
	left atomic.Int32
}

func (c *cutOff) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && c.left.Add(-1) < 0 || c.left.Load() < 0 {
		return nil, errors.New("cut off")
	}
	return c.next.RoundTrip(request)
}

var _ = DescribeTable("An action that is cut off at any of its writes is made good", Label("faults"),
	func(installed bool, action func(*Release) error) {
		plain := v1alpha1.ScalerProfileSpec{}
		config := suite.Must(workload.NewAPI(server.Config)).Config
		wire := &cutOff{next: config.Transport}
		config.Transport = wire

		for writes := int32(0); ; writes++ {
			if installed {
				Expect(release.Apply(specFor(plain, 1), nil)).To(Succeed())
			}
			wire.left.Store(writes)
			_ = action(suite.Must(Open(config, workload.Mapper, "kube-system", "scaler")))
			if wire.left.Load() >= 0 {
				Expect(writes).To(BeNumerically(">", 7), "it writes six objects and its record")
				return
			}
			wanted := specFor(plain, 3)
			Expect(release.Apply(wanted, nil)).To(Succeed(), "after %d writes", writes)
			last := suite.Must(release.Last())
			Expect(last.Digest).To(Equal(wanted.Digest))
			Expect(last.Drift(ctx, server)).To(BeZero())
			Expect(release.Uninstall()).To(Succeed())
		}
	},
	Entry("an install", false, func(r *Release) error { return r.Apply(specFor(v1alpha1.ScalerProfileSpec{}, 2), nil) }),
	Entry("an upgrade", true, func(r *Release) error { return r.Apply(specFor(v1alpha1.ScalerProfileSpec{}, 2), nil) }),
	Entry("an uninstall", true, (*Release).Uninstall),
)
