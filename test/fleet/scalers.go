package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

// scanInterval is how often the real autoscaler writes its status.
const scanInterval = 10 * time.Second

// Scalers sees each cluster's Deployment. Once it runs, it also plays their kubelets and their autoscalers.
type Scalers struct {
	fleet       *Fleet
	deployments cache.Store
	// due has the clusters whose scaler is to loop, now or later.
	due workqueue.TypedDelayingInterface[string]
}

func watchScalers(f *Fleet) (*Scalers, error) {
	clients, err := kubernetes.NewForConfig(f.Workload.Config)
	if err != nil {
		return nil, err
	}
	s := &Scalers{fleet: f, due: workqueue.NewTypedDelayingQueue[string]()}
	rollOut := func(object any) {
		if deployment, ok := object.(*appsv1.Deployment); ok &&
			deployment.Status.ObservedGeneration != deployment.Generation {
			s.due.Add(deployment.Namespace)
		}
	}
	var informer cache.Controller
	s.deployments, informer = cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(clients.AppsV1().RESTClient(), "deployments", "", fields.Everything()),
		ObjectType:    &appsv1.Deployment{},
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: rollOut, UpdateFunc: func(_, object any) { rollOut(object) }},
	})
	ctx, stop := context.WithCancel(context.Background())
	f.cleanups = append(f.cleanups, stop, s.due.ShutDown)
	go informer.RunWithContext(ctx)
	return s, nil
}

func (s *Scalers) deployment(cluster string) *appsv1.Deployment {
	item, _, _ := s.deployments.GetByKey(cluster + "/cluster-autoscaler")
	deployment, _ := item.(*appsv1.Deployment)
	return deployment
}

// groups returns those in the arguments of a cluster's scaler.
func (s *Scalers) groups(cluster string) (names []string) {
	if deployment := s.deployment(cluster); deployment != nil {
		for _, arg := range deployment.Spec.Template.Spec.Containers[0].Args {
			if strings.HasPrefix(arg, "--nodes=") {
				names = append(names, arg[strings.LastIndex(arg, ":")+1:])
			}
		}
	}
	return names
}

// Run rolls out each Deployment and keeps each status fresh, until the fleet stops.
func (s *Scalers) Run(ctx context.Context) {
	for range AtOnce {
		go func() {
			for cluster, stopped := s.due.Get(); !stopped; cluster, stopped = s.due.Get() {
				next := scanInterval
				if errors.Join(s.rollOut(ctx, cluster), s.report(ctx, cluster)) != nil {
					next = 100 * time.Millisecond
				}
				s.due.Done(cluster)
				s.due.AddAfter(cluster, next)
			}
		}()
	}
}

func (s *Scalers) rollOut(ctx context.Context, cluster string) error {
	deployment := s.deployment(cluster).DeepCopy()
	if deployment == nil || deployment.Status.ObservedGeneration == deployment.Generation {
		return nil
	}
	deployment.Status = appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
	}
	return s.fleet.Workload.Status().Update(ctx, deployment)
}

func (s *Scalers) report(ctx context.Context, cluster string) error {
	document := fmt.Sprintf("autoscalerStatus: Running\ntime: %s\nnodeGroups:\n", time.Now().UTC())
	for _, name := range s.groups(cluster) {
		document += fmt.Sprintf(
			"- {name: %s, health: {status: Healthy, cloudProviderTarget: %d}, scaleUp: {status: NoActivity}}\n", name,
			s.fleet.AWS.Size(name))
	}
	status := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: cluster, Name: "cluster-autoscaler-status",
	}, Data: map[string]string{"status": document}}
	if err := s.fleet.Workload.Update(ctx, status); !apierrors.IsNotFound(err) {
		return err
	}
	return s.fleet.Workload.Create(ctx, status)
}

// Resize has a pool's scaler resize its group, and report that.
func (s *Scalers) Resize(ctx context.Context, pool Pool, size int32) error {
	s.fleet.AWS.Resize(pool.Name, size)
	return s.report(ctx, pool.Cluster)
}
