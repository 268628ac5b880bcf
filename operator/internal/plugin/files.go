package plugin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/manifest"
	"github.com/scalerbinding/scalerbinding/operator/internal/plan"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func addFilesFlag(command *cobra.Command, paths *[]string, usage string) {
	command.Flags().StringSliceVarP(paths, "filename", "f", nil, usage+" A folder is read whole, and - is standard input.")
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

// applied judges the bindings and profiles in files as the API server would, and groups them by namespace.
func (s *session) applied(ctx context.Context, m *management, paths []string) ([]*plan.Inputs, error) {
	objects, err := manifest.Read(paths, s.In)
	if err != nil {
		return nil, err
	}
	byNamespace, seen := map[string]*plan.Inputs{}, map[string]string{}
	for i := range objects {
		object := &objects[i]
		object.Namespace = cmp.Or(object.Namespace, m.namespace)
		if byNamespace[object.Namespace] == nil {
			byNamespace[object.Namespace] = &plan.Inputs{Namespace: object.Namespace, NewPools: sets.New[string]()}
		}
		in := byNamespace[object.Namespace]
		if !object.Ours() {
			in.NewPools.Insert(pool.ID(v1alpha1.PoolReference{Kind: v1alpha1.PoolKind(object.Kind), Name: object.Name}))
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
		if err := m.admit(ctx, object, in); err != nil {
			return nil, err
		}
	}
	var all []*plan.Inputs
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		if in := byNamespace[namespace]; len(in.Bindings)+len(in.Profiles) > 0 {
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
	default:
		return fmt.Errorf("%s: apiVersion %q has no kind %q; use %s, with ScalerBinding or ScalerProfile", object.File, object.APIVersion, object.Kind, api)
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
