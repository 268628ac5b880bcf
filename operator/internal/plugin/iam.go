package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/iam"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func (s *session) iamCommand() *cobra.Command {
	var holder string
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
			bound, err := s.boundPools(ctx, m, args[0], paths)
			if err != nil {
				return err
			}
			return s.printGrants(iam.Grants(m.namespace+"/"+args[0], bound, s.scalers), holder)
		}),
	}
	addFilesFlag(command, &paths, "Files with bindings that have not been applied yet.")
	command.Flags().
		Var(&choice{&holder, holders}, "for", "Print only the bare documents of one of: "+strings.Join(holders, ", ")+".")
	cobra.CheckErr(
		command.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(holders, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

// boundPools goes by the providers' objects rather than by status, since nothing can be bound before it is allowed.
func (s *session) boundPools(
	ctx context.Context, m *management, name string, paths []string,
) (bound []iam.Bound, _ error) {
	cluster, err := m.cluster(ctx, name)
	if err != nil {
		return nil, err
	}
	bindings, err := m.bindings(ctx, cluster.Namespace)
	if len(paths) > 0 && (err == nil || errors.Is(err, errNotInstalled)) {
		var inputs []*batch
		inputs, err = s.applied(ctx, m, paths)
		for _, in := range inputs {
			if in.Namespace == cluster.Namespace {
				bindings = append(bindings, in.Bindings...)
			}
		}
	}
	if err != nil {
		return nil, err
	}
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
				bound = append(bound, iam.Bound{Scaler: paired.Scaler, Mode: paired.Mode, Group: info.group})
			}
		}
	}
	if len(bound) == 0 {
		return nil, fmt.Errorf("no pool of Cluster %s is bound; name the bindings that are to come with -f", name)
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
		if documents = append(documents, grant.Document); grant.Role != "" {
			s.warn("note: this belongs on %s, which the operator must be allowed to assume", grant.Role)
		}
	}
	if len(documents) == 1 {
		return s.encode(format, documents[0])
	}
	return s.encode(format, documents)
}
