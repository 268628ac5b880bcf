package why

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
)

const (
	limitRemedy = "change that flag in the profile's extraArgs"
	// settled is how long a node must have been Ready before the autoscaler plans with it.
	settled = time.Minute
)

// totals are what the autoscaler's limits on the whole cluster count.
type totals struct {
	nodes, cores, memory int64
	// gpus are by model.
	gpus map[string]int64
}

func (t *totals) add(s *clusterautoscaler.Settings, count int64, labels map[string]string, has corev1.ResourceList) {
	t.nodes += count
	t.cores += count * has.Cpu().Value()
	t.memory += count * has.Memory().Value()
	if name, model := s.GPU(labels, has); model != "" {
		amount := has[name]
		t.gpus[model] += count * amount.Value()
	}
}

// clusterTotals counts every node, bound or not, and those that the pool's autoscaler is waiting for.
func (p *Pool) clusterTotals() *totals {
	if p.totals != nil {
		return p.totals
	}
	p.totals = &totals{gpus: map[string]int64{}}
	for _, node := range p.Cluster.Nodes {
		p.totals.add(p.Settings, 1, node.Labels, node.Status.Capacity)
	}
	for _, other := range p.Cluster.Pools {
		if shape := other.Binding.Status.Capacity; shape != nil && other.Settings != nil &&
			other.Settings.Cloud == p.Settings.Cloud {
			p.totals.add(p.Settings, max(0, int64(other.Size)-int64(len(other.Nodes))), shape.Labels, shape.Resources)
		}
	}
	return p.totals
}

// limit is one flag's, with how much the cluster has and how much one node is.
type limit struct {
	clusterautoscaler.Range
	flag, unit string
	has, node  float64
}

func (p *Pool) limits(labels map[string]string, capacity corev1.ResourceList) []limit {
	const gib = 1 << 30
	s, all, one := p.Settings, p.clusterTotals(), &totals{gpus: map[string]int64{}}
	one.add(s, 1, labels, capacity)
	limits := []limit{
		{clusterautoscaler.Range{Max: int64(s.MaxNodes)}, "max-nodes-total", "nodes", float64(all.nodes), 1},
		{s.Cores, "cores-total", "cores", float64(all.cores), float64(one.cores)},
		{s.MemoryGiB, "memory-total", "GiB of memory", float64(all.memory) / gib, float64(one.memory) / gib},
	}
	for model, count := range one.gpus {
		limits = append(limits, limit{s.GPUs[model], "gpu-total", model + " GPUs", float64(all.gpus[model]), float64(count)})
	}
	return limits
}

func (p *Pool) underClusterMinimum(node *Node) *Obstacle {
	for _, l := range p.limits(node.Labels, node.Status.Capacity) {
		if l.Min > 0 && l.has-l.node < float64(l.Min) {
			return obstacle("limit", limitRemedy, "without it the cluster would have %.6g %s, and --%s keeps %d",
				l.has-l.node, l.unit, l.flag, l.Min)
		}
	}
	return nil
}

// checkAutoscaler applies the flags of the one that runs.
func (f *fit) checkAutoscaler() {
	s := f.pool.Settings
	if priority := f.Pod.Spec.Priority; priority != nil && int(*priority) < s.PriorityCutoff {
		f.block("priority", "the pod's priority is %d, and the autoscaler adds no node for one under %d", *priority,
			s.PriorityCutoff)
	}
	if f.pool.Cluster == nil {
		return
	}
	offered, samples := f.capacity.Resources, f.pool.samples()
	if len(samples) > 0 {
		offered = samples[0].Status.Capacity
		f.checkSamples(samples)
	}
	for _, l := range f.pool.limits(f.capacity.Labels, offered) {
		if l.Max > 0 && l.has+l.node > float64(l.Max) {
			f.block("limit", "with one more node the cluster would have %.6g %s, and the autoscaler's --%s allows %d; %s",
				l.has+l.node, l.unit, l.flag, l.Max, limitRemedy)
		}
	}
}

// samples are the nodes, of which the autoscaler plans with any one rather than with what is published.
func (p *Pool) samples() []*Node {
	return slices.DeleteFunc(slices.Clone(p.Nodes), func(node *Node) bool {
		since, ready := node.readySince()
		return !ready || p.Cluster.Now.Sub(since) < settled || node.Spec.Unschedulable || node.leaving()
	})
}

// checkSamples finds what is published, but is on none of the pool's nodes.
func (f *fit) checkSamples(samples []*Node) {
	const cause = "the autoscaler goes by the nodes that the pool has now, whatever is published, and none of them "
	if f.CouldWake == No {
		return
	}
	affinity := nodeaffinity.GetRequiredNodeAffinity(f.Pod)
	if !slices.ContainsFunc(samples, func(node *Node) bool {
		matches, _ := affinity.Match(node.Node)
		return matches
	}) {
		f.block("label", cause+"has the labels that the pod selects")
	}
	requests := amountsOf(requestsOf(f.Pod))
	var short corev1.ResourceName
	for _, node := range samples {
		if short = (&space{free: amountsOf(node.Status.Allocatable)}).lacks(requests); short == "" {
			return
		}
	}
	f.block("resource", cause+"offers the %s that the pod asks for", short)
}
