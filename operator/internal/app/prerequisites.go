package app

import (
	"context"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

var needed = []schema.GroupVersionKind{
	clusterv1.GroupVersion.WithKind("Cluster"), clusterv1.GroupVersion.WithKind("Machine"),
	clusterv1.GroupVersion.WithKind("MachineDeployment"), clusterv1.GroupVersion.WithKind("MachinePool"),
	v1alpha1.GroupVersion.WithKind("ScalerBinding"), v1alpha1.GroupVersion.WithKind("ScalerProfile"),
}

var missingCRD = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "scalerbinding_missing_crd", Help: "Whether the operator is waiting for a CRD to be installed.",
}, []string{"crd"})

// prerequisites starts the controllers once the CRDs that they watch are there. Until then the manager stays healthy,
// since OLM cannot be told to install Cluster API first.
type prerequisites struct {
	mgr    manager.Manager
	period time.Duration
	// report tells the bindings what is missing.
	report func(context.Context, *problem.Problem) error
	start  func(context.Context) error
}

// NeedLeaderElection is false so that a standby replica fills its caches too.
func (*prerequisites) NeedLeaderElection() bool { return false }

func (p *prerequisites) Start(ctx context.Context) error {
	logger, said := p.mgr.GetLogger(), ""
	err := wait.PollUntilContextCancel(ctx, p.period, true, func(ctx context.Context) (bool, error) {
		missing, err := p.missing()
		if err != nil {
			logger.Error(err, "Cannot tell which CRDs are installed")
			return false, nil
		}
		if missing == nil {
			return true, nil
		}
		if missing.Message != said {
			said = missing.Message
			logger.Info("Waiting for CRDs", "cause", said)
		}
		select {
		case <-p.mgr.Elected():
			if err := p.report(ctx, missing); err != nil && !meta.IsNoMatchError(err) {
				logger.Error(err, "Cannot tell the bindings what is missing")
			}
		default:
		}
		return false, nil
	})
	if err == nil {
		err = p.start(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (p *prerequisites) missing() (*problem.Problem, error) {
	var names []string
	for _, kind := range needed {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		name := plural.GroupResource().String()
		switch _, err := p.mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version); {
		case meta.IsNoMatchError(err):
			names = append(names, name+" "+kind.Version)
			missingCRD.WithLabelValues(name).Set(1)
		case err != nil:
			return nil, err
		default:
			missingCRD.WithLabelValues(name).Set(0)
		}
	}
	if names == nil {
		return nil, nil
	}
	return problem.New(v1alpha1.ReasonMissingCRDs,
		"the management cluster does not serve %s; install Cluster API 1.11 or later and the operator's own CRDs, "+
			"and work begins by itself",
		strings.Join(names, ", ")), nil
}
