package plugin

import (
	"cmp"
	"context"
	"fmt"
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

// files are what -f names.
type files struct {
	plan.Inputs
	// others are the objects that are not ours, by namespace.
	others map[string][]*manifest.Object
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

// applied judges our objects in files as the API server would.
func (s *session) applied(ctx context.Context, m *management, paths []string) (*files, error) {
	objects, err := manifest.Read(paths, s.In)
	if err != nil {
		return nil, err
	}
	all, seen := &files{others: map[string][]*manifest.Object{}}, map[string]string{}
	for i := range objects {
		object := &objects[i]
		if object.Namespace = cmp.Or(object.Namespace, m.namespace); object.ClusterScoped() {
			// The API server drops a namespace that kustomize has added.
			object.Namespace = ""
		}
		if !object.Ours() {
			all.others[object.Namespace] = append(all.others[object.Namespace], object)
			continue
		}
		id := path.Join(object.Kind, object.Namespace, object.Name)
		switch {
		case m.chosen && !object.ClusterScoped() && object.Namespace != m.namespace:
			return nil, fmt.Errorf("%s is in namespace %s, not %s; leave -n out", object, object.Namespace, m.namespace)
		case seen[id] != "":
			return nil, fmt.Errorf("%s is also in %s; keep one of them", object, seen[id])
		}
		seen[id] = object.File
		if err := m.admit(ctx, object, &all.Inputs); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func errNothingIn(paths []string) error {
	return fmt.Errorf("there is no ScalerBinding or ScalerProfile in %s, nor a ScalerBindingSet or ClusterScalerProfile",
		strings.Join(paths, ", "))
}

// addDeletion takes KIND/NAME, with the kind in any of the spellings that kubectl takes.
func (f *files) addDeletion(argument string) error {
	kind, name, _ := strings.Cut(argument, "/")
	kind, _, _ = strings.Cut(strings.ToLower(kind), ".")
	var names *[]string
	var given bool
	switch kind {
	case "scalerbindingset", "scalerbindingsets", "sbs":
		names = &f.DeletedSets
		given = slices.ContainsFunc(f.Sets, func(set v1alpha1.ScalerBindingSet) bool { return set.Name == name })
	case "clusterscalerprofile", "clusterscalerprofiles":
		names = &f.DeletedClusterProfiles
		given = slices.ContainsFunc(f.ClusterProfiles, func(p v1alpha1.ClusterScalerProfile) bool { return p.Name == name })
	}
	switch {
	case names == nil || name == "":
		return fmt.Errorf("--delete %s: write scalerbindingset/NAME or clusterscalerprofile/NAME", argument)
	case given:
		return fmt.Errorf("--delete %s: it is also in the files; keep one of the two", argument)
	case !slices.Contains(*names, name):
		*names = append(*names, name)
	}
	return nil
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
		into = &in.ClusterProfiles[len(in.ClusterProfiles)-1]
	case api + " ScalerBindingSet":
		in.Sets = append(in.Sets, v1alpha1.ScalerBindingSet{})
		into = &in.Sets[len(in.Sets)-1]
	default:
		return fmt.Errorf(
			"%s: apiVersion %q has no kind %q; use %s, with ScalerBinding or ScalerProfile, "+
				"or ScalerBindingSet or ClusterScalerProfile",
			object.File, object.APIVersion, object.Kind, api)
	}
	if len(apivalidation.NameIsDNSSubdomain(object.Name, false)) > 0 {
		return object.Admit(ctx, nil, into)
	}
	live, _ := into.DeepCopyObject().(client.Object)
	switch err := m.Client.Get(ctx, client.ObjectKey{Namespace: object.Namespace, Name: object.Name}, live); {
	// The plan says that it may not see the cluster-scoped kinds.
	case apierrors.IsNotFound(err) || meta.IsNoMatchError(err) || apierrors.IsForbidden(err) && object.ClusterScoped():
		return object.Admit(ctx, nil, into)
	case err != nil:
		return err
	}
	return object.Admit(ctx, live, into)
}
