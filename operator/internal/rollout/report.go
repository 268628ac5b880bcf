package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Reported returns what a binding's status is to have, given what its release says. A release that cannot tell gives no
// State, and then what was said of the same layers stands.
func Reported(old, said *v1alpha1.BindingRollout, now time.Time) *v1alpha1.BindingRollout {
	switch {
	case said == nil:
		return nil
	case said.State == "":
		if old != nil && old.Profile == said.Profile && old.Layers == said.Layers {
			return old
		}
		return nil
	}
	report := *said
	if old != nil {
		if report.Since = old.Since; report == *old {
			return old
		}
	}
	report.Since = metav1.NewTime(now)
	return &report
}
