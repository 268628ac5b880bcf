package layercrd_test

import (
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/layercrd"
)

func TestLoosen(t *testing.T) {
	const (
		strict = `{type: string, pattern: '^a$', maxLength: 63}`
		loose  = `{type: string, pattern: '^a$|\$\{', maxLength: 1024, x-kubernetes-validations: [` +
			`{rule: "self.contains('${') || size(self) <= 63", message: may not be more than 63 characters}]}`
		rule = `x-kubernetes-validations: [{rule: r}]`
	)
	for name, c := range map[string]struct{ field, want string }{
		"a substituted field": {`clusterIdentifier: ` + strict, `clusterIdentifier: ` + loose},
		"a substituted map's values, and not its keys": {
			`podLabels: {` + rule + `, additionalProperties: ` + strict + `}`,
			`podLabels: {` + rule + `, additionalProperties: ` + loose + `}`},
		"a variable's value, and not its name": {
			`env: {items: {properties: {name: ` + strict + `, value: ` + strict + `}}}`,
			`env: {items: {properties: {name: ` + strict + `, value: ` + loose + `}}}`},
		"a substituted field's own rule": {
			`clusterIdentifier: {type: string, ` + rule + `}`,
			`clusterIdentifier: {type: string, x-kubernetes-validations: [{rule: "self.contains('${') || (r)"}]}`},
		"no other field": {`namespace: ` + strict, `namespace: ` + strict},
		"a rule between fields, and a default": {
			`pod: {` + rule + `, properties: {a: {default: 1}}}`, `pod: {properties: {a: {}}}`},
		"no rule within a list": {
			`list: {items: {` + rule + `, properties: {a: {}}}}`, `list: {items: {` + rule + `, properties: {a: {}}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var got, want apiextensionsv1.JSONSchemaProps
			g.Expect(yaml.UnmarshalStrict([]byte("properties: {"+c.field+"}"), &got)).To(Succeed())
			g.Expect(yaml.UnmarshalStrict([]byte("properties: {"+c.want+"}"), &want)).To(Succeed())
			layercrd.Loosen(&got)
			g.Expect(got).To(Equal(want))
		})
	}
}
