package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/iam"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

func (s *session) iamCommand() *cobra.Command {
	var holder, oidcProvider string
	var paths []string
	holders := iam.Holders(s.scalers)
	command := &cobra.Command{
		Use:   "iam CLUSTER",
		Short: "Print the least AWS policies or Azure roles for the operator and the scalers, scoped to the bound groups",
		Example: "  kubectl scalerbinding iam prod -n prod\n" +
			"  kubectl scalerbinding iam prod -n prod -f bindings.yaml --for cluster-autoscaler > policy.json",
		Args:              oneCluster,
		ValidArgsFunction: s.completeClusters(),
		RunE: s.connected(func(ctx context.Context, m *management, args []string) error {
			cluster, err := m.cluster(ctx, args[0])
			if err != nil {
				return err
			}
			outlook, err := s.foresee(ctx, m, cluster, paths)
			if err != nil {
				return err
			}
			bound, err := s.boundPools(ctx, m, cluster, outlook.Bindings)
			if err != nil {
				return err
			}
			grants := iam.Grants(m.namespace+"/"+args[0], bound, s.scalers)
			for i := range grants {
				if err := s.addIdentity(&grants[i], cluster, outlook, bound, oidcProvider); err != nil {
					return err
				}
			}
			return s.printGrants(grants, holder)
		}),
	}
	addFilesFlag(command, &paths, "Files with bindings, sets and profiles that have not been applied yet.")
	command.Flags().StringVar(&oidcProvider, "oidc-provider", "",
		"The ARN of the cluster's IAM OIDC provider. With it, each scaler on AWS also gets its role's trust policy.")
	command.Flags().
		Var(&choice{&holder, holders}, "for", "Print only the bare documents of one of: "+strings.Join(holders, ", ")+".")
	cobra.CheckErr(
		command.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(holders, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (s *session) foresee(
	ctx context.Context, m *management, cluster *clusterv1.Cluster, paths []string,
) (*plan.Outlook, error) {
	in, err := s.applied(ctx, m, paths)
	if err != nil {
		return nil, err
	}
	if len(paths) > 0 && in.Empty() {
		return nil, errNothingIn(paths)
	}
	binding := v1alpha1.GroupVersion.WithKind("ScalerBinding").GroupKind()
	if _, err := m.RESTMapper().RESTMapping(binding); len(paths) == 0 && meta.IsNoMatchError(err) {
		return nil, errNotInstalled
	}
	// Other namespaces have no bearing, and the user may have no rights there.
	in.Bindings = slices.DeleteFunc(in.Bindings, func(b v1alpha1.ScalerBinding) bool {
		return b.Namespace != cluster.Namespace
	})
	in.Profiles = slices.DeleteFunc(in.Profiles, func(p v1alpha1.ScalerProfile) bool {
		return p.Namespace != cluster.Namespace
	})
	outlook, err := plan.Foresee(ctx, m.Client, cluster, &in.Inputs)
	if err != nil {
		return nil, err
	}
	for _, unseen := range outlook.Unseen {
		s.warn("warning: %s", unseen)
	}
	return outlook, nil
}

// addIdentity says whom a scaler signs in as, by the layers of its first binding.
func (s *session) addIdentity(
	grant *iam.Grant, cluster *clusterv1.Cluster, outlook *plan.Outlook, bound []iam.Bound, oidcProvider string,
) error {
	at := slices.IndexFunc(bound, func(b iam.Bound) bool {
		return string(b.Scaler) == grant.For && b.Mode == v1alpha1.ModeCloud
	})
	if at < 0 {
		return nil
	}
	in := profile.Input{
		Cluster: cluster, Scaler: bound[at].Scaler, ClusterProfiles: outlook.ClusterProfiles, Name: bound[at].Profile,
	}
	if own := outlook.Profiles[in.Name]; own != nil {
		in.Profile = &own.Spec
	}
	layers := profile.Resolve(in)
	if layers.Problem != nil {
		s.warn("warning: the role of %s is left out: %v", grant.For, layers.Problem)
		return nil
	}
	scaler, spec := s.scalers[in.Scaler], cmp.Or(layers.Spec, &v1alpha1.ScalerProfileSpec{})
	key := membership.Key{Cluster: client.ObjectKeyFromObject(cluster), Scaler: in.Scaler}
	if isSecond(key, spec, outlook.Bindings) {
		key = key.SecondIn(v1alpha1.ModeCloud)
	}
	where := release.ServiceAccountOf(key, scaler.Traits().Release, spec, grant.Cloud)
	return grant.SignInAs(where.Namespace, where.Name, scaler.Container(spec).Credentials, oidcProvider)
}

// boundPools goes by the providers' objects rather than by status, since nothing can be bound before it is allowed.
func (s *session) boundPools(
	ctx context.Context, m *management, cluster *clusterv1.Cluster, bindings []v1alpha1.ScalerBinding,
) (bound []iam.Bound, _ error) {
	pools, err := m.pools(ctx, cluster, bindings)
	if err != nil {
		return nil, err
	}
	for i := range bindings {
		if _, err := pool.Get(ctx, m, cluster.Namespace, bindings[i].Spec.PoolRef); err != nil {
			s.warn("warning: ScalerBinding %s is left out: %v", bindings[i].Name, err)
		}
	}
	for _, info := range pools {
		for _, b := range info.bindings {
			if info.unlocated != nil {
				return nil, fmt.Errorf("%s: %w", info.Pool, info.unlocated)
			}
			paired, found := info.pairingOf(&b)
			if paired.Mode == v1alpha1.ModeCloud && info.group.NoAccess != nil {
				return nil, fmt.Errorf("%s: %w", info.Pool, info.group.NoAccess)
			}
			if found {
				bound = append(bound, iam.Bound{
					Scaler: paired.Scaler, Mode: paired.Mode, Group: info.group, Profile: b.ProfileName(),
				})
			}
		}
	}
	if len(bound) == 0 {
		return nil, fmt.Errorf("no pool of Cluster %s is bound; name the bindings or the set that are to come with -f",
			cluster.Name)
	}
	return bound, nil
}

func (s *session) printGrants(grants []iam.Grant, holder string) error {
	format := cmp.Or(s.output, "json")
	if holder == "" {
		if len(grants) == 0 {
			s.warn("Neither the operator nor a scaler calls AWS or Azure for these pools.")
		}
		return s.encode(format, grants)
	}
	grants = slices.DeleteFunc(grants, func(grant iam.Grant) bool { return grant.For != holder })
	if len(grants) == 0 {
		return fmt.Errorf("%s needs no rights in AWS or Azure for these pools", holder)
	}
	var documents []any
	for _, grant := range grants {
		if documents = append(documents, grant.Document); grant.Role != "" && holder == iam.Operator {
			s.warn("note: this belongs on %s, which the operator must be allowed to assume", grant.Role)
		} else if grant.Role != "" {
			s.warn("note: this belongs on %s, which must trust %s", grant.Role, grant.Subject)
		}
	}
	if len(documents) == 1 {
		return s.encode(format, documents[0])
	}
	return s.encode(format, documents)
}
