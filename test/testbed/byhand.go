package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// RunAutoscalerByHand starts the real autoscaler as the admin of both clusters, with no pod. Stop ends it.
func (c *Cluster) RunAutoscalerByHand(args ...string) (stop func(), _ error) {
	p := &pod{template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Args: args}}}}}
	given := &container{
		dir: filepath.Join(c.bed.Dir, "pods", c.Name+"-by-hand"), env: c.bed.AWS.Env(c.bed.AWS.URL),
		args: append([]string{"--kubeconfig=" + c.Workload.Kubeconfig}, args...), ownKubeconfig: c.bed.Management.Kubeconfig,
	}
	if err := os.MkdirAll(given.dir, 0o700); err != nil {
		return nil, err
	}
	if err := c.Scalers.runAutoscaler(p, given); err != nil {
		return nil, err
	}
	c.onStop(p.stop)
	return p.stop, nil
}

// ServeLogs plays the kubelet of the control plane node for the API server's requests for logs. It serves what each
// real scaler has written so far, whatever the options, and gives each line the time of the request.
func (c *Cluster) ServeLogs(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("/containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		for _, running := range c.Scalers.running() {
			if running.process != nil && running.object.Name == r.PathValue("pod") &&
				running.container().Name == r.PathValue("container") {
				text, _ := os.ReadFile(running.process.Log)
				for line := range strings.Lines(string(text)) {
					_, _ = fmt.Fprint(w, time.Now().Format(time.RFC3339Nano), " ", line)
				}
				return
			}
		}
		http.NotFound(w, r)
	})
	server := httptest.NewTLSServer(routes)
	c.onStop(server.Close)
	host, port, err := net.SplitHostPort(server.Listener.Addr().String())
	return errors.Join(err, c.Workload.Merge(ctx, Object("v1", "Node", "", "control-plane"), fmt.Sprintf(
		"status: {addresses: [{type: InternalIP, address: %s}], daemonEndpoints: {kubeletEndpoint: {Port: %s}}}",
		host, port)))
}
