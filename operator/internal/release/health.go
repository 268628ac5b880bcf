package release

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const usualStart = 10 * time.Second

// linkedRead is the last read of a scaler's linked groups.
type linkedRead struct {
	release scalers.Release
	at      time.Time
	health  scalers.Health
}

// readHealth takes the scaler's own word, unless the pod that gave it is not the one that was asked for.
func readHealth(f *Facts, d *Decision) Action {
	if !d.converged || len(d.pools) == 0 || f.workload == nil {
		return nil
	}
	deployment, next := readDeployment(f, d.setup.at)
	if next != nil {
		return next
	}
	available := deployment != nil && deployment.Status.AvailableReplicas > 0
	switch scaler := f.scaler.(type) {
	case scalers.LinkedGroups:
		next = syncLinkedGroups(f, d)
	case scalers.HeartbeatReader:
		// With no pod there is no heartbeat to watch yet.
		if available && !f.DryRun {
			next = readHeartbeat(f, d, scaler)
		}
	}
	current := deployment != nil && versionOf(deployment) == d.found.deployment && replaced(deployment)
	if next != nil || current && available || f.DryRun {
		return next
	}

	stale, patience := current && rolledOutBefore(deployment), min(f.SyncPeriod, usualStart)
	// While the Deployment has no pod it says why itself, and its watch tells when that changes.
	if deployment != nil && deployment.Status.Replicas > 0 || d.pods.anyPod != "" {
		// Most pods start at once, and a fleet's are not worth a look until then.
		if d.requeue(patience); stale || f.Now.Sub(d.extrasAt) >= patience {
			if next := readPods(f, d); next != nil {
				return next
			}
		}
	}
	cause, neverRan := rolloutFailure(d, deployment)
	if stale {
		d.health.Problem = problem.New(v1alpha1.ReasonScalerStale,
			"the pod of Deployment %s has stopped working%s; describe it, and read its log", d.setup.at, cause)
	} else {
		d.health.Problem = problem.New(v1alpha1.ReasonScalerStarting,
			"Deployment %s has not rolled out%s; if this lasts, describe its pods", d.setup.at, cause)
	}
	if !neverRan {
		adviseOnIdentity(f, d)
	}
	return nil
}

// adviseOnIdentity adds a likely cause for a scaler that does not loop.
func adviseOnIdentity(f *Facts, d *Decision) {
	trouble := d.health.Problem
	if trouble == nil || trouble.Reason != v1alpha1.ReasonScalerStarting && trouble.Reason != v1alpha1.ReasonScalerStale {
		return
	}
	credentials := f.scaler.Container(d.setup.spec()).Credentials
	if advice := scalers.NodeIdentityAdvice(d.pools[0].Group.Cloud, credentials); advice != "" {
		d.health.Problem = problem.New(trouble.Reason, "%s\n%s", trouble.Message, advice)
	}
}

func readHeartbeat(f *Facts, d *Decision, scaler scalers.HeartbeatReader) Action {
	if f.heartbeat == nil {
		return ReadHeartbeat{Like: heartbeat(f, d.setup.workloadNamespace(f))}
	}
	d.health = scaler.Health(describe(f, &d.setup, d.pools...), *f.heartbeat, f.Now)
	adviseOnIdentity(f, d)
	return nil
}

// syncLinkedGroups reads them once a period and when the release changes, and sends the writes that they need.
func syncLinkedGroups(f *Facts, d *Decision) Action {
	release, last := describe(f, &d.setup, d.pools...), &d.linked
	release.Keys = d.setup.keys
	if !f.groupsRead && (f.Now.Sub(last.at) >= f.SyncPeriod || !reflect.DeepEqual(last.release, release)) {
		return ReadLinkedGroups{Release: release}
	}
	if len(f.groupWrites) > 0 {
		entry, _ := (&Record{Pools: d.pools}).pool(f.groupWrites[0].Binding)
		return WriteLinkedGroup{GroupWrite: f.groupWrites[0], Pool: entry.Name}
	}
	d.requeue(last.at.Add(f.SyncPeriod).Sub(f.Now))
	d.health = last.health
	return nil
}

// rolloutFailure gives the cause in brackets, as a pod or else the Deployment has it. With neverRan set, that
// cause comes before the program starts.
func rolloutFailure(d *Decision, deployment *appsv1.Deployment) (cause string, neverRan bool) {
	// Of two pods, the one that has found a node has more to say.
	for _, unplaced := range []bool{false, true} {
		for _, pod := range d.pods.pods {
			if pod.obstacle != "" && !pod.terminating &&
				strings.HasPrefix(pod.obstacle, corev1.PodReasonUnschedulable) == unplaced {
				return fmt.Sprintf(" (%s: %.600s%s)", pod.name, pod.obstacle, d.setup.quote(pod.lastLogLine)),
					!strings.HasPrefix(pod.obstacle, "CrashLoopBackOff")
			}
		}
	}
	for _, condition := range ptr.Deref(deployment, appsv1.Deployment{}).Status.Conditions {
		switch {
		// This is the ReplicaSet's, which the Deployment repeats.
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			return fmt.Sprintf(" (%s: %.600s)", condition.Reason, condition.Message), true
		case condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse:
			cause = " (" + condition.Reason + ")"
		}
	}
	return cause, false
}

// quote passes on a line of a pod's log, unless it has one of the scaler's keys or that cannot be told.
func (s *setup) quote(line string) string {
	for _, key := range s.keys {
		if strings.Contains(line, string(key)) {
			return ""
		}
	}
	if line == "" || s.Credentials != "" && s.keys == nil {
		return ""
	}
	return fmt.Sprintf(", saying %.300q", line)
}
