package plugin

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/kubernetes"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "plugin") }

var _ = Describe("The plugin", func() {
	DescribeTable("draws a size between 2 and 102", func(size int, drawn string) {
		Expect(gauge(new(int32(2)), new(int32(size)), new(int32(102)))).To(Equal(drawn))
	},
		Entry(nil, 0, "◀─────────┤"), Entry(nil, 2, "●─────────┤"), Entry(nil, 3, "├●────────┤"),
		Entry(nil, 101, "├────────●┤"), Entry(nil, 102, "├─────────●"), Entry(nil, 103, "├─────────▶"))

	It("colours only when asked, and lets no message do so", func() {
		stalled := v1alpha1.ScalerBinding{Status: v1alpha1.ScalerBindingStatus{Conditions: []metav1.Condition{
			{Type: "Ready", Reason: "ForeignScaler", Message: "one\x1b[2J\ntwo"}, {Type: "Stalled", Status: "True"},
		}}}
		plain, coloured := (&session{IOStreams: genericiooptions.NewTestIOStreamsDiscard()}).page(), &page{coloured: true}
		plain.tree([]v1alpha1.ScalerBinding{stalled})
		coloured.tree([]v1alpha1.ScalerBinding{stalled})
		Expect(plain.String()).
			To(And(Not(ContainSubstring("\x1b")), ContainSubstring("? ├─────────┤ ?"), HaveSuffix("        two\n")))
		Expect(coloured.String()).To(ContainSubstring("\x1b[31mForeignScaler"))
	})

	It("cannot write to the management cluster", func(ctx context.Context) {
		var methods []string
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			methods = append(methods, r.Method)
		}))
		defer server.Close()
		flags := genericclioptions.NewConfigFlags(false)
		flags.APIServer, flags.KubeConfig = &server.URL, new(os.DevNull)
		requests := suite.Must(kubernetes.NewForConfig(suite.Must(connect(flags)).config)).RESTClient()
		Expect(requests.Get().Do(ctx).Error()).To(Succeed())
		Expect(requests.Delete().Do(ctx).Error()).To(MatchError(ContainSubstring("never writes")))
		Expect(methods).To(ConsistOf("GET"))
	})

	DescribeTable("fails with 2, and says why, for", func(ctx context.Context, line, said string) {
		streams, _, _, complaints := genericiooptions.NewTestIOStreams()
		Expect(Run(ctx, append(strings.Fields(line), "--server=http://127.0.0.1:1", "--kubeconfig="+os.DevNull), streams)).
			To(Equal(2))
		Expect(complaints.String()).To(ContainSubstring(said))
	},
		Entry(nil, "plan", "[filename delete]"), Entry(nil, "plan -f absent.yaml", "absent.yaml: no such file"),
		Entry(nil, "plan -f -", "there is no ScalerBinding"),
		Entry(nil, "plan --delete workers", "write scalerbindingset/NAME"),
		Entry(nil, "plan --delete sbs/workers --concurrency 0", "at least 1"),
		Entry(nil, "status -o wide", "use json or yaml"), Entry(nil, "status web -A", "use -n"),
		Entry(nil, "why --pod a/b", "name one Cluster"),
		Entry(nil, "why prod", "[filename pod shrink node]"), Entry(nil, "stats", "Did you mean"),
		Entry(nil, "status", "connection refused"))
})
