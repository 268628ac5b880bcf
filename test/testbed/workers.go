package testbed

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// QuickAutoscaler is a profile's clusterAutoscaler with which a whole cycle takes about a minute.
const QuickAutoscaler = "{scanInterval: 2s, scaleDownUnneededTime: 5s, scaleDownDelayAfterAdd: 5s, extraArgs: " +
	"[--unremovable-node-recheck-timeout=2s]}"

//go:embed manifests
var manifests embed.FS

// AddWorkers applies a pool of the given kind from its file in manifests, and from then on plays the kubelets of its
// machines. Only its bootstrap config has its label team=ml and its taint team=ml:NoSchedule.
func (c *Cluster) AddWorkers(ctx context.Context, kind, name string) (*Pool, error) {
	text, err := manifests.ReadFile("manifests/" + strings.ToLower(kind) + ".yaml")
	if err != nil {
		return nil, err
	}
	p := &Pool{Name: name, cluster: c, kind: kind, infraKind: "AWSMachineTemplate", infraName: c.Name + "-" + name}
	if kind == "MachinePool" {
		p.infraKind, p.GroupName = "AWSMachinePool", p.infraName
	}
	err = c.bed.Management.Manifest(ctx, strings.NewReplacer("${CLUSTER_NAME}", c.Name, "${POOL_NAME}", name,
		"${AMI_ID}", LinuxImage, "${SUBNET_ID}", c.bed.AWS.Subnets[0]).Replace(string(text)))
	if err != nil {
		return nil, err
	}
	p.nodes = &nodes{pool: p, joined: map[string]bool{}}
	c.onStop(repeat(func(ctx context.Context) {
		err := errors.Join(p.nodes.bootstrap(ctx), p.nodes.sync(ctx))
		p.nodes.with(func() { p.nodes.lastErr = err })
	}))
	return p, nil
}

// RunJobs keeps that many pods in the workload cluster. Each needs a node of its own from a pool of AddWorkers.
func (c *Cluster) RunJobs(ctx context.Context, count int) error {
	text, err := manifests.ReadFile("manifests/jobs.yaml")
	if err != nil {
		return err
	}
	return c.Workload.Manifest(ctx, strings.Replace(string(text), "${REPLICAS}", fmt.Sprint(count), 1))
}

// BusyNodes names the node of each of those pods that runs.
func (c *Cluster) BusyNodes(ctx context.Context) (names []string, err error) {
	var pods corev1.PodList
	err = c.Workload.List(ctx, &pods, client.InNamespace("default"), client.MatchingFields{"status.phase": "Running"})
	for _, pod := range pods.Items {
		names = append(names, pod.Spec.NodeName)
	}
	return names, err
}
