package plugin

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// completionTimeout keeps a cluster that is down from freezing the shell.
const completionTimeout = 3 * time.Second

// names lists the objects of a kind. A shell has no use for errors.
func (s *session) names(ctx context.Context, listKind schema.GroupVersionKind) (names []string) {
	s.flags.Timeout = new(completionTimeout.String())
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(listKind)
	if m, err := connect(s.flags); err == nil && m.List(ctx, &list, client.InNamespace(m.namespace)) == nil {
		for i := range list.Items {
			names = append(names, list.Items[i].Name)
		}
	}
	return names
}

func (s *session) completeNames(listKind schema.GroupVersionKind) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return s.names(command.Context(), listKind), cobra.ShellCompDirectiveNoFileComp
	}
}

func (s *session) completeClusters() cobra.CompletionFunc {
	return s.completeNames(clusterv1.GroupVersion.WithKind("ClusterList"))
}

func (s *session) completeFlags(root *cobra.Command) {
	for flag, values := range map[string]func(context.Context) []string{
		"output": func(context.Context) []string { return formats },
		"namespace": func(ctx context.Context) []string {
			return s.names(ctx, corev1.SchemeGroupVersion.WithKind("NamespaceList"))
		},
		"context": func(context.Context) []string {
			config, _ := s.flags.ToRawKubeConfigLoader().RawConfig()
			return slices.Sorted(maps.Keys(config.Contexts))
		},
	} {
		cobra.CheckErr(
			root.RegisterFlagCompletionFunc(flag, func(
				command *cobra.Command, _ []string, _ string,
			) ([]string, cobra.ShellCompDirective) {
				return values(command.Context()), cobra.ShellCompDirectiveNoFileComp
			}))
	}
}
