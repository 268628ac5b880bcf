package release

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// OpenShift gives each namespace a range of user and group ids. It refuses a pod that asks for others, and fills them
// in for one that asks for none. It does neither in its own privileged namespaces, although those have a range too.
const (
	uidRangeAnnotation = "openshift.io/sa.scc.uid-range"
	runLevelLabel      = "openshift.io/run-level"
)

var privilegedNamespaces = []string{
	"default", "kube-public", "kube-system", "openshift", "openshift-infra", "openshift-node",
}

// namespaceRead is the last read of the namespace that the scaler runs in.
type namespaceRead struct {
	location   Location
	at         time.Time
	assignsIDs bool
}

// ReadNamespace reads the namespace of a location.
type ReadNamespace struct {
	action
	At Location
}

// Record takes the namespace. Helm may have yet to create it, and whoever runs a plan may not be allowed to read it.
func (a ReadNamespace) Record(f *Facts, namespace *corev1.Namespace, err error) {
	if expected := apierrors.IsNotFound(err) || f.DryRun && apierrors.IsForbidden(err); err != nil && !expected {
		f.failure = err
		return
	}
	f.namespace = namespaceRead{location: a.At, at: f.Now, assignsIDs: err == nil &&
		namespace.Annotations[uidRangeAnnotation] != "" &&
		!slices.Contains([]string{"0", "1"}, namespace.Labels[runLevelLabel])}
}

// readNamespace finds out who picks the pod's ids, as often as the release itself is looked at.
func readNamespace(_ *Facts, d *Decision) Action {
	switch at := d.setup.at; {
	case slices.Contains(privilegedNamespaces, at.Namespace):
		d.namespace = namespaceRead{}
	case d.namespace.location != at || d.namespace.at.Before(d.foundAt):
		return d.lastOfStep(ReadNamespace{At: at})
	}
	return nil
}
