package testbed

import "path/filepath"

// RunGarbageCollector gives the management cluster the real kube-controller-manager's garbage collector, without which
// no foreground deletion ends. It runs until this cluster is removed.
func (c *Cluster) RunGarbageCollector() error {
	path, err := Tool("kube-controller-manager")
	if err != nil {
		return err
	}
	management := c.bed.Management
	process, err := startProcess(filepath.Join(management.dir, "garbage-collector.log"), path, []string{
		"--controllers=garbagecollector", "--kubeconfig=" + management.Kubeconfig, "--leader-elect=false", "--secure-port=0",
	}, c.bed.AWS.Env(c.bed.AWS.URL))
	if err == nil {
		c.onStop(process.Kill)
	}
	return err
}
