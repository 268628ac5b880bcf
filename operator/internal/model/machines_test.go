package model

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

const (
	// poolLabel names a Node's pool.
	poolLabel = "example.com/pool"
	// shutdown is how long a terminated machine keeps its Node.
	shutdown = 20 * time.Second
)

// machine is an instance. Its name is also its provider id, and the name of its Node and of any Machine.
type machine struct {
	name string
	// born is the world's moment.
	born       int
	zone       int
	terminated time.Time
	// drained is set if it was the scaler that terminated it.
	drained bool
}

func (m machine) running() bool { return m.terminated.IsZero() }

func (w *world) node(name string) *corev1.Node { return named[*corev1.Node](w.workload.objects, name) }

// resize starts machines, whose Nodes join at once, or terminates the newest.
func (w *world) resize(name string, size int32) {
	for w.cloud.size(name) < size {
		zone := 0
		if w.strategy == gke {
			zone = int(w.cloud.size(name)) % zones
		}
		w.startMachine(name, zone)
	}
	for _, m := range slices.Backward(w.cloud.groups[name].machines) {
		if m.running() && w.cloud.size(name) > size {
			w.terminate(name, m.name, false)
		}
	}
}

func (w *world) editMachines(name string, change func([]machine) []machine) {
	w.cloud.with(func() {
		g := w.cloud.groups[name]
		g.machines = change(g.machines)
		g.sizes = append(g.sizes, sized{w.cloud.size(name), time.Now()})
		g.most = max(g.most, count(g.machines, func(machine) bool { return true }))
	})
}

func (w *world) startMachine(name string, zone int) {
	id := fmt.Sprintf("%s-%d", name, w.workload.version)
	w.editMachines(name, func(machines []machine) []machine {
		return append(machines, machine{name: id, born: w.moment, zone: zone})
	})
	if w.strategy == clusterAPIMode {
		w.management.put(provider, &clusterv1.Machine{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: id, Finalizers: []string{clusterv1.MachineFinalizer},
				Labels: map[string]string{clusterv1.ClusterNameLabel: clusterName, clusterv1.MachineDeploymentNameLabel: name},
			},
			Spec:   clusterv1.MachineSpec{ProviderID: id},
			Status: clusterv1.MachineStatus{NodeRef: clusterv1.MachineNodeReference{Name: id}},
		})
	}
	labels := map[string]string{poolLabel: name}
	if w.strategy == gke {
		labels[corev1.LabelTopologyZone] = fmt.Sprint(zone)
	}
	w.workload.put(kubelet, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: id, Labels: labels},
		Spec:       corev1.NodeSpec{ProviderID: id},
	})
}

func (w *world) terminate(name, id string, drained bool) {
	w.editMachines(name, func(machines []machine) []machine {
		m := &machines[slices.IndexFunc(machines, func(m machine) bool { return m.name == id })]
		m.terminated, m.drained = time.Now(), drained
		return machines
	})
	w.management.remove(provider, &clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: id}})
}

func (w *world) removeTerminated(name string) {
	w.removeMachines(name, func(m machine) bool { return !m.running() && time.Since(m.terminated) >= shutdown })
}

func (w *world) removeMachines(name string, gone func(machine) bool) {
	for at := 0; at < len(w.cloud.groups[name].machines); {
		m := w.cloud.groups[name].machines[at]
		if !gone(m) {
			at++
			continue
		}
		w.editMachines(name, func(machines []machine) []machine { return slices.Delete(machines, at, at+1) })
		w.workload.remove(provider, w.node(m.name))
		edit(w.management, provider, m.name, func(object *clusterv1.Machine) {
			object.Finalizers, object.DeletionTimestamp = nil, new(metav1.Now())
		})
	}
}
