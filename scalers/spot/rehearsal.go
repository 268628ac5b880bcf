package spot

import (
	"net/http"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// Write is a request that would change something in Spot.
type Write struct {
	Method, Path string
	Body         any
}

// Rehearsing returns a Scaler that reads from Spot, and gives each write to record in place of sending it.
func (s *Scaler) Rehearsing(record func(Write)) *Scaler {
	rehearsing := *s
	rehearsing.rehearse = record
	return &rehearsing
}

// rehearsed records a write. What depends on the answer to a POST cannot be rehearsed.
func (a *api) rehearsed(c call) error {
	a.rehearse(Write{Method: c.method, Path: strings.TrimSuffix(c.path()+"?"+c.query.Encode(), "?"), Body: c.body})
	if c.method == http.MethodPost {
		return problem.New(v1alpha1.ReasonScalerStarting, "the pool would be imported into a new virtual node group, whose id would then be noted on the pool")
	}
	return nil
}
