package spot

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// FuzzLink checks that a stored link is taken whole or not at all, and survives being stored again.
func FuzzLink(f *testing.F) {
	for _, seed := range []string{
		`{"id":"ols-1","labels":["a"],"taints":["b"]}`, `{"id":"ols-1","labels":7}`, `{"id":"ols-1"`, `{"taints":[null]}`,
		`null`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, known := NewWithT(t), linkOf(&scalers.Pool{Link: text})
		if json.Unmarshal([]byte(text), &link{}) != nil {
			g.Expect(known).To(BeZero())
		}
		stored, err := json.Marshal(known)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.Marshal(linkOf(&scalers.Pool{Link: string(stored)}))).To(Equal(stored))
	})
}

// canned answers every request in the same way, with no network.
type canned struct {
	status int
	body   string
}

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: c.status, Body: io.NopCloser(strings.NewReader(c.body))}, nil
}

// FuzzReply checks that only a success with no errors in it gives items, and that no problem quotes the credentials.
func FuzzReply(f *testing.F) {
	const token, account = "marker-token", "marker-account"
	for _, body := range []string{
		`{"response":{"items":[{"id":"ols-1","labels":[{"key":"a"}]},null]}}`, `{"response":null}`,
		`{"response":{"items":7}}`, ``,
		`{"response":{"items":[{}],"errors":[{"code":"` + account + `","message":"` + token + `"}]}}`,
	} {
		f.Add(uint16(http.StatusOK), body)
		f.Add(uint16(http.StatusForbidden), body)
	}
	f.Fuzz(func(t *testing.T, status uint16, body string) {
		g := NewWithT(t)
		scaler, err := New("http://127.0.0.1", nil)
		g.Expect(err).NotTo(HaveOccurred())
		scaler.http.Transport = canned{int(status), body}
		spot := &api{base: scaler.base, http: scaler.http, holds: scaler.holds, token: token, account: account}
		groups, err := do[nodeGroup](t.Context(), spot, call{method: http.MethodGet, route: launchSpecs})
		if err != nil {
			g.Expect(groups).To(BeEmpty())
			g.Expect(err).
				To(HaveField("Reason", BeElementOf(v1alpha1.ReasonCloudUnavailable, v1alpha1.ReasonInvalidCredentials)))
			g.Expect(err.Error()).NotTo(Or(ContainSubstring(token), ContainSubstring(account)))
			return
		}
		var reply struct {
			Response *struct{ Items, Errors []json.RawMessage }
		}
		g.Expect(status).To(BeEquivalentTo(http.StatusOK))
		g.Expect(json.Unmarshal([]byte(body), &reply)).To(Succeed())
		g.Expect(reply.Response).To(And(HaveField("Items", HaveLen(len(groups))), HaveField("Errors", BeEmpty())))
	})
}

// FuzzMerge checks that one update gives a group what its binding wants, keeps what others set, and is the last.
func FuzzMerge(f *testing.F) {
	const group = `{"labels":[{"key":"a","value":"1"},{"key":"b"}],` +
		`"taints":[{"key":"a","effect":"NoExecute"},{"key":"b"}],"resourceLimits":{"minInstanceCount":1}}`
	f.Add(group, `{"labels":["b"],"taints":["b"]}`, "a", "2", int32(9))
	f.Add(group, `{}`, "c", "", int32(0))
	f.Add(`{"labels":[null,{"key":"a"},{"key":"a"}]}`, `{"labels":[""]}`, "a", "", int32(1))
	f.Fuzz(func(t *testing.T, group, stored, key, value string, most int32) {
		g, known := NewWithT(t), linkOf(&scalers.Pool{Link: stored})
		var have settings
		if json.Unmarshal([]byte(group), &have) != nil || have.StartupTaints != nil {
			return
		}
		wanted := &scalers.DesiredGroup{Max: &most, Labels: map[string]string{key: value}, Taints: []v1alpha1.Taint{
			{Key: v1alpha1.LabelKey(key), Value: v1alpha1.LabelValue(value), Effect: corev1.TaintEffectNoSchedule},
		}}
		labels := slices.DeleteFunc(slices.Clone(have.Labels), func(one label) bool {
			return one.Key == key || slices.Contains(known.Labels, one.Key)
		})
		taints := slices.DeleteFunc(slices.Clone(have.Taints), func(one taint) bool {
			return one.Key == key || slices.Contains(known.Taints, one.Key)
		})
		merged, changes := merge(have, wanted, known)
		g.Expect(merged.Labels).To(ConsistOf(append(labels, label{key, value})))
		g.Expect(merged.Taints).To(ConsistOf(append(taints, taint{key, value, "NoSchedule"})))
		g.Expect(merged.Limits).To(Equal(limits{Min: have.Limits.Min, Max: &most}))

		// Spot replaces the parts that an update has.
		if changes.Labels != nil {
			have.Labels = changes.Labels
		}
		if changes.Taints != nil {
			have.Taints = changes.Taints
		}
		have.Limits = cmp.Or(changes.Limits, have.Limits)
		g.Expect(sets.New(have.Labels...)).To(Equal(sets.New(merged.Labels...)))
		g.Expect(sets.New(have.Taints...)).To(Equal(sets.New(merged.Taints...)))
		g.Expect(have.Limits).To(Equal(merged.Limits))
		_, again := merge(have, wanted, link{Labels: []string{key}, Taints: []string{key}})
		g.Expect(again).To(BeZero())
	})
}
