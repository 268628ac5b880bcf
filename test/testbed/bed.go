// Package testbed runs the operator among real parts, all on loopback: API servers, the Cluster API and CAPA managers
// with their webhooks, and moto for AWS. It plays the kubelets, and by default the scalers, itself.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
)

func init() {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
}

// The operator's place in config/default.
const (
	OperatorNamespace = "scalerbinding-system"
	operatorAccount   = "scalerbinding-manager"
)

// Bed is a management cluster with its providers and its cloud.
type Bed struct {
	// Dir holds every log and kubeconfig.
	Dir        string
	Management *APIServer
	AWS        *AWS
	Spot       *spotserver.Server
	// Operator is the running manager, once it has been started.
	Operator *Process
	// OperatorEnv is added to the environment of each manager that is started.
	OperatorEnv []string

	cleanups
	servers int
	// spare is a workload cluster's API server that was started ahead of need.
	spare func() (*APIServer, error)
}

// Start brings up all but the operator. It tells progress of each step.
func Start(ctx context.Context, dir string, progress func(step string)) (*Bed, error) {
	b := &Bed{Dir: dir, Spot: spotserver.Start()}
	b.onStop(b.Spot.Close)
	if err := b.start(ctx, progress); err != nil {
		b.Stop()
		return nil, err
	}
	return b, nil
}

func (b *Bed) start(ctx context.Context, progress func(string)) error {
	progress("Starting the management cluster's API server, and moto for AWS")
	var both errgroup.Group
	both.Go(func() (err error) {
		if b.AWS, err = StartAWS(ctx, b.Dir); err == nil {
			b.onStop(b.AWS.Stop)
		}
		return err
	})
	both.Go(func() (err error) {
		if b.Management, err = startLeanAPIServer(filepath.Join(b.Dir, "management")); err != nil {
			return err
		}
		b.onStop(func() { _ = b.Management.Stop() })
		return b.Management.InstallProviderCRDs()
	})
	if err := both.Wait(); err != nil {
		return err
	}
	b.startSpare()
	b.onStop(func() {
		if spare, err := b.spare(); err == nil {
			_ = spare.Stop()
		}
	})
	progress("Starting the real Cluster API and CAPA managers")
	if err := b.startProviders(ctx); err != nil {
		return err
	}
	progress("Applying config/default")
	return b.Management.InstallOperator(ctx)
}

// InstallOperator applies the shipped manifests. No pod comes of them: StartOperator stands in for that.
func (s *APIServer) InstallOperator(ctx context.Context) error {
	if _, err := s.Run(ctx, "kubectl", "apply", "--server-side", "-k", Root("config", "default")); err != nil {
		return err
	}
	_, err := s.Run(ctx, "kubectl", "wait", "--for=condition=Established",
		"crd/scalerbindings.scalerbinding.dev", "crd/scalerprofiles.scalerbinding.dev",
		"crd/clusterscalerprofiles.scalerbinding.dev", "crd/scalerbindingsets.scalerbinding.dev")
	return err
}

// StartOperator runs the built manager, in place of any that is running.
func (b *Bed) StartOperator(ctx context.Context, args ...string) (err error) {
	b.KillOperator()
	b.Operator, err = b.RunManager(ctx, args...)
	return err
}

// RunManager runs the built manager as its ServiceAccount, so with exactly the shipped RBAC.
func (b *Bed) RunManager(ctx context.Context, args ...string) (*Process, error) {
	return b.RunManagerOn(ctx, b.Management, args...)
}

// RunManagerOn is RunManager for another management cluster.
func (b *Bed) RunManagerOn(ctx context.Context, server *APIServer, args ...string) (*Process, error) {
	return server.RunManager(ctx, b.Dir,
		slices.Concat(b.AWS.Env(b.AWS.Front.URL), b.AWS.outside.interception(), b.OperatorEnv),
		append([]string{"--spot-api-url=" + b.Spot.URL}, args...)...)
}

// RunManager runs the built manager as its ServiceAccount here, with its log in dir.
func (s *APIServer) RunManager(ctx context.Context, dir string, env []string, args ...string) (*Process, error) {
	kubeconfig := filepath.Join(s.dir, "manager.kubeconfig")
	address, err := FreeAddress()
	if err = errors.Join(err, s.writeKubeconfigAs(ctx, kubeconfig, OperatorNamespace, operatorAccount)); err != nil {
		return nil, err
	}
	return startServer(ctx, dir, "manager", address,
		append([]string{"--kubeconfig=" + kubeconfig, "--health-probe-bind-address=" + address}, args...), env)
}

// Azure is the stand-in that the operator's calls to Azure reach.
func (b *Bed) Azure() *azureserver.Server { return b.AWS.outside.azure }

// KillOperator ends the manager with no warning.
func (b *Bed) KillOperator() {
	if b.Operator != nil {
		b.Operator.Kill()
	}
}

// Stop ends everything that the bed started.
func (b *Bed) Stop() {
	b.KillOperator()
	b.cleanUp()
}

func (b *Bed) startSpare() {
	b.servers++
	dir := filepath.Join(b.Dir, fmt.Sprintf("workload-%d", b.servers))
	b.spare = sync.OnceValues(func() (*APIServer, error) { return startLeanAPIServer(dir) })
	go b.spare() //nolint:errcheck // Whoever takes the server gets the error.
}

func (b *Bed) takeServer() (*APIServer, error) {
	server, err := b.spare()
	b.startSpare()
	return server, err
}
