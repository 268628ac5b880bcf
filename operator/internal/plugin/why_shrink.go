package plugin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fatih/color"

	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/why"
)

// shrinking is what keeps each node of a cluster's bound pools.
type shrinking struct {
	Cluster       string            `json:"cluster"`
	Pools         []*why.PoolAnswer `json:"pools"`
	NotConsidered string            `json:"notConsidered"`
}

func (s *session) whyNoShrinking(ctx context.Context, v *survey, q *question) error {
	pools := v.readPools(ctx)
	if v.unreachable != nil {
		return v.unreachable
	}
	if err := v.nodes.ReadPods(ctx, v.reader); err != nil {
		return err
	}
	if err := v.readScaleUps(ctx, pools); err != nil {
		return err
	}
	v.nodes.Now = time.Now()
	// Every pool is judged, since all of them compete for the same room.
	answers := slices.DeleteFunc(v.nodes.Shrink(), func(answer *why.PoolAnswer) bool {
		if q.node != "" {
			answer.Nodes = slices.DeleteFunc(answer.Nodes, func(node *why.NodeAnswer) bool { return node.Node != q.node })
		}
		return q.pool != "" && answer.Binding != q.pool || q.node != "" && len(answer.Nodes) == 0
	})
	switch {
	case len(answers) > 0:
		return s.printShrinking(&shrinking{Cluster: v.cluster.Name, Pools: answers, NotConsidered: why.NotConsideredToShrink})
	case !slices.ContainsFunc(v.nodes.Nodes, func(node *why.Node) bool { return node.Name == q.node }):
		return fmt.Errorf("there is no node %s in Cluster %s; --shrink lists those of its bound pools", q.node,
			v.cluster.Name)
	case q.pool != "":
		return fmt.Errorf("node %s is not in the pool of %s; leave out --pool", q.node, q.pool)
	}
	return fmt.Errorf("node %s is in no bound pool of Cluster %s, or its machine is already being deleted; "+
		"`kubectl scalerbinding generate %[2]s` writes bindings for the other pools", q.node, v.cluster.Name)
}

func (s *session) printShrinking(all *shrinking) error {
	if s.output != "" {
		return s.encode(s.output, all)
	}
	p := s.page()
	reasons := func(margin string, obstacles []why.Obstacle, notes []string) {
		for _, obstacle := range obstacles {
			if p.indented(margin, obstacle.Kind+": "+obstacle.Detail); obstacle.Remedy != "" {
				p.indented(margin+"  ", "remedy: "+obstacle.Remedy)
			}
		}
		for _, note := range notes {
			p.indented(margin, "note: "+note)
		}
	}
	for _, pool := range all.Pools {
		p.paint(color.Bold, "%s", pool.Binding)
		if p.printf("   size %d, minimum %d", pool.Size, pool.Minimum); pool.Version != "" {
			p.printf(", cluster-autoscaler %s", pool.Version)
		}
		p.printf("\n")
		reasons("  ", pool.Obstacles, pool.Notes)
		for _, node := range pool.Nodes {
			switch node.CouldGo {
			case why.Yes:
				p.paint(color.FgGreen, "  ✓ %s could go", node.Node)
			case why.No:
				p.paint(color.FgRed, "  ✗ %s", node.Node)
			case why.Unknown:
				p.paint(color.FgYellow, "  ? %s", node.Node)
			}
			p.printf("\n")
			obstacles := node.Obstacles
			if wait := node.Wait; wait != nil {
				obstacles = append(obstacles, why.Obstacle{
					Kind: "wait", Remedy: wait.Remedy,
					Detail: fmt.Sprintf("%s left; %s", time.Duration(wait.Seconds)*time.Second, wait.Detail),
				})
			}
			reasons("      ", obstacles, node.Notes)
		}
		p.printf("\n")
	}
	p.printf("Not considered: %s.\n", all.NotConsidered)
	return s.show(p)
}
