package testbed

import "path/filepath"

// RunGarbageCollector gives the management cluster the real kube-controller-manager's garbage collector, without which
// no foreground deletion ends. It runs until this cluster is removed.
func (c *Cluster) RunGarbageCollector() error {
	return c.runInManagement("kube-controller-manager", "--controllers=garbagecollector")
}

// RunManagementScheduler does the same with the real kube-scheduler.
func (c *Cluster) RunManagementScheduler() error { return c.runInManagement("kube-scheduler") }

func (c *Cluster) runInManagement(tool string, args ...string) error {
	path, err := Tool(tool)
	if err != nil {
		return err
	}
	management := c.bed.Management
	process, err := startProcess(filepath.Join(management.dir, tool+".log"), path,
		append(args, "--kubeconfig="+management.Kubeconfig, "--leader-elect=false", "--secure-port=0"),
		c.bed.AWS.Env(c.bed.AWS.URL))
	if err == nil {
		c.onStop(process.Kill)
	}
	return err
}
