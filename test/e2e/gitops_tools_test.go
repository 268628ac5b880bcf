package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/api/markdown"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// These stand in for Argo CD and Flux, with the settings that we ship for them.

// application is the part of an Application's spec that decides what a sync sends.
type application struct {
	IgnoreDifferences []struct {
		Group, Kind, Name string
		JSONPointers      []string
	}
	SyncPolicy struct{ SyncOptions []string }
}

// trackedBy is in all of Argo CD's tracking metadata.
const trackedBy = "tracked-by-argo"

func readConfig[T any](path ...string) (value T) {
	GinkgoHelper()
	Expect(yaml.Unmarshal(must(os.ReadFile(filepath.Join(testbed.Root("config"), filepath.Join(path...)))), &value)).
		To(Succeed())
	return value
}

// blocksOf returns the text of a docs page's code blocks in one language.
func blocksOf(page, language string) (texts []string) {
	GinkgoHelper()
	for _, block := range must(markdown.Blocks(testbed.Root("docs", page))) {
		if block.Language == language {
			texts = append(texts, block.Text)
		}
	}
	return texts
}

// sync applies manifests to the spec's namespace: with tracking metadata, on the server side, and forcing conflicts.
func (a application) sync(manifests ...string) {
	GinkgoHelper()
	Expect(a.SyncPolicy.SyncOptions).To(ContainElement("ServerSideApply=true"))
	for _, manifest := range manifests {
		object := &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())
		object.SetNamespace(cluster.Name)
		for _, path := range [][]string{
			{"metadata", "labels", "app.kubernetes.io/instance"}, {"metadata", "annotations", "argocd.argoproj.io/tracking-id"},
		} {
			Expect(unstructured.SetNestedField(object.Object, trackedBy, path...)).To(Succeed())
		}
		if slices.Contains(a.SyncPolicy.SyncOptions, "RespectIgnoreDifferences=true") {
			a.keepIgnoredFields(object)
		}
		Expect(bed.Management.Apply(ctx, client.ApplyConfigurationFromUnstructured(object),
			client.FieldOwner("argocd-controller"), client.ForceOwnership)).To(Succeed())
	}
}

// keepIgnoredFields gives them their live values, if the object exists.
func (a application) keepIgnoredFields(object *unstructured.Unstructured) {
	GinkgoHelper()
	live := testbed.Object(object.GetAPIVersion(), object.GetKind(), "", "")
	if err := bed.Management.Get(ctx, client.ObjectKeyFromObject(object), live); err != nil {
		Expect(client.IgnoreNotFound(err)).To(Succeed())
		return
	}
	for _, rule := range a.IgnoreDifferences {
		if rule.Group != object.GroupVersionKind().Group || rule.Kind != object.GetKind() || rule.Name != object.GetName() {
			continue
		}
		for _, pointer := range rule.JSONPointers {
			path := strings.Split(pointer, "/")[1:]
			for i := range path {
				path[i] = strings.ReplaceAll(path[i], "~1", "/")
			}
			unstructured.RemoveNestedField(object.Object, path...)
			if value, found, _ := unstructured.NestedFieldNoCopy(live.Object, path...); found {
				Expect(unstructured.SetNestedField(object.Object, value, path...)).To(Succeed())
			}
		}
	}
}

// health is what each tool makes of one version of a binding.
type health struct {
	ArgoCD, Message string
	KStatus         kstatus.Status
	// Flux is the first of the documented healthCheckExprs that holds.
	Flux string
}

func (b binding) health() health {
	GinkgoHelper()
	object := testbed.Object("scalerbinding.dev/v1alpha1", "ScalerBinding", cluster.Name, string(b))
	Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	status, message := runHealthCheck(object)
	if object.GetDeletionTimestamp() != nil {
		message = "Pending deletion" // Argo CD says this in place of what any health check would.
	}
	return health{
		ArgoCD: status, Message: message, KStatus: must(kstatus.Compute(object)).Status, Flux: runHealthExpressions(object),
	}
}

// runHealthCheck opens only Lua's base functions, which is less than Argo CD does.
func runHealthCheck(object *unstructured.Unstructured) (status, message string) {
	GinkgoHelper()
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	script := readConfig[corev1.ConfigMap]("argocd", "argocd-cm.yaml").
		Data["resource.customizations.health."+object.GroupVersionKind().Group+"_"+object.GetKind()]
	Expect(state.DoString(script)).To(Succeed())
	result := state.CheckTable(-1)
	return result.RawGetString("status").String(), result.RawGetString("message").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
		return table
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
		return table
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	default:
		return lua.LNil
	}
}

// runHealthExpressions tries them in Flux's order. When none holds, Flux goes on waiting.
func runHealthExpressions(object *unstructured.Unstructured) string {
	GinkgoHelper()
	var kustomization struct {
		Spec struct{ HealthCheckExprs []map[string]string }
	}
	Expect(yaml.Unmarshal([]byte(blocksOf("gitops.md", "yaml")[0]), &kustomization)).To(Succeed())
	environment := must(cel.NewEnv(cel.Variable("metadata", cel.DynType), cel.Variable("status", cel.DynType)))
	for _, verdict := range []string{"inProgress", "failed", "current"} {
		expression, issues := environment.Compile(kustomization.Spec.HealthCheckExprs[0][verdict])
		Expect(issues.Err()).NotTo(HaveOccurred())
		holds, _, err := must(environment.Program(expression)).Eval(object.Object)
		Expect(err).NotTo(HaveOccurred())
		if holds.Value() == true {
			return verdict
		}
	}
	return "inProgress"
}
