package plan

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/change"
)

func TestRecorder(t *testing.T) {
	edit := func(before, after any) change.Change {
		return change.Change{Kind: "ConfigMap", Name: "a", Before: before, After: after}
	}
	post := func(subject string) change.Change {
		return change.Change{Kind: "Request", Name: "POST /", Subject: subject, After: subject}
	}
	for name, test := range map[string]struct {
		made []change.Change
		want []Change
	}{
		"sums changes up by the first state and the last": {
			[]change.Change{edit(1, 2), edit(2, 3)}, []Change{{Kind: "ConfigMap", Name: "a", Before: 1, After: 3}},
		},
		"leaves out what is deleted and made again": {[]change.Change{edit(1, nil), edit(1, 1)}, []Change{}},
		"leaves out status": {
			[]change.Change{{Kind: "ScalerBinding", After: 1, Status: true}}, []Change{},
		},
		"keeps two pools' requests to one URL apart": {
			[]change.Change{post("web"), post("gpu"), post("web")},
			[]Change{{Kind: "Request", Name: "POST /", After: "gpu"}, {Kind: "Request", Name: "POST /", After: "web"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := recorder{changes: map[changeKey]*recorded{}}
			for _, made := range test.made {
				r.record(made)
			}
			changes := []Change{}
			for _, one := range r.sorted() {
				changes = append(changes, one.Change)
			}
			NewWithT(t).Expect(changes).To(Equal(test.want))
		})
	}
}
