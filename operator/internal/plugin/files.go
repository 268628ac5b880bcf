package plugin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/manifest"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
)

func addFilesFlag(command *cobra.Command, paths *[]string, usage string) {
	command.Flags().StringSliceVarP(paths, "filename", "f", nil, usage+" A folder is read whole, and - is standard input.")
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

// batch is what the files have for one namespace.
type batch struct {
	plan.Inputs
	// others are the objects that are not ours.
	others []*manifest.Object
}

// excuse turns a refusal into a wait if it names an object that the same files would create or change.
func (m *management) excuse(ctx context.Context, verdict *plan.Verdict, others []*manifest.Object) {
	for _, other := range others {
		mention := other.Kind + " " + other.Name
		if !verdict.Refused || !regexp.MustCompile(`\b`+regexp.QuoteMeta(mention)+`($|[ ,;])`).MatchString(verdict.Message) {
			continue
		}
		var given, live unstructured.Unstructured
		live.SetGroupVersionKind(other.GroupVersionKind())
		err := cmp.Or(given.UnmarshalJSON(other.JSON),
			m.Get(ctx, client.ObjectKey{Namespace: other.Namespace, Name: other.Name}, &live))
		if apierrors.IsNotFound(err) ||
			err == nil && !equality.Semantic.DeepDerivative(given.Object["spec"], live.Object["spec"]) {
			verdict.Refused, verdict.Waits = false, true
			verdict.Message += fmt.Sprintf(" (but %s is new or changed in the files, so plan again once that is applied)",
				mention)
		}
	}
}

// applied judges the bindings and profiles in files as the API server would, and groups them by namespace.
func (s *session) applied(ctx context.Context, m *management, paths []string) ([]*batch, error) {
	objects, err := manifest.Read(paths, s.In)
	if err != nil {
		return nil, err
	}
	byNamespace, seen := map[string]*batch{}, map[string]string{}
	for i := range objects {
		object := &objects[i]
		if object.Namespace = cmp.Or(object.Namespace, m.namespace); object.ClusterScoped() {
			// The API server drops a namespace that kustomize has added. Any batch will do until they are spread.
			object.Namespace = m.namespace
		}
		if byNamespace[object.Namespace] == nil {
			byNamespace[object.Namespace] = &batch{Inputs: plan.Inputs{Namespace: object.Namespace}}
		}
		in := byNamespace[object.Namespace]
		if !object.Ours() {
			in.others = append(in.others, object)
			continue
		}
		id := path.Join(object.Kind, object.Namespace, object.Name)
		switch {
		case m.chosen && object.Namespace != m.namespace:
			return nil, fmt.Errorf("%s is in namespace %s, not %s; leave -n out", object, object.Namespace, m.namespace)
		case seen[id] != "":
			return nil, fmt.Errorf("%s is also in %s; keep one of them", object, seen[id])
		}
		seen[id] = object.File
		if err := m.admit(ctx, object, &in.Inputs); err != nil {
			return nil, err
		}
	}
	var all []*batch
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		if in := byNamespace[namespace]; len(in.Bindings)+len(in.Profiles)+len(in.ClusterProfiles) > 0 {
			all = append(all, in)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no ScalerBinding or ScalerProfile in %s", strings.Join(paths, ", "))
	}
	return all, nil
}

func (m *management) admit(ctx context.Context, object *manifest.Object, in *plan.Inputs) error {
	var into client.Object
	switch api := v1alpha1.GroupVersion.String(); object.APIVersion + " " + object.Kind {
	case api + " ScalerBinding":
		in.Bindings = append(in.Bindings, v1alpha1.ScalerBinding{})
		into = &in.Bindings[len(in.Bindings)-1]
	case api + " ScalerProfile":
		in.Profiles = append(in.Profiles, v1alpha1.ScalerProfile{})
		into = &in.Profiles[len(in.Profiles)-1]
	case api + " ClusterScalerProfile":
		in.ClusterProfiles = append(in.ClusterProfiles, v1alpha1.ClusterScalerProfile{})
		into, object.Namespace = &in.ClusterProfiles[len(in.ClusterProfiles)-1], ""
	default:
		return fmt.Errorf(
			"%s: apiVersion %q has no kind %q; use %s, with ScalerBinding or ScalerProfile, or ClusterScalerProfile",
			object.File, object.APIVersion, object.Kind, api)
	}
	if len(apivalidation.NameIsDNSSubdomain(object.Name, false)) > 0 {
		return object.Admit(ctx, nil, into)
	}
	live, _ := into.DeepCopyObject().(client.Object)
	switch err := m.Get(ctx, client.ObjectKey{Namespace: object.Namespace, Name: object.Name}, live); {
	case apierrors.IsNotFound(err) || meta.IsNoMatchError(err):
		return object.Admit(ctx, nil, into)
	case err != nil:
		return err
	}
	return object.Admit(ctx, live, into)
}
