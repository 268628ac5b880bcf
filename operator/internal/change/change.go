// Package change describes the operator's writes. Each goes through Writer.Do, which logs it or, in a dry run, only
// records it.
package change

import (
	"context"
	"path"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Change is one write to one thing.
type Change struct {
	Kind, Name string
	// Subject tells apart changes that have one name, such as requests to one URL.
	Subject string
	// Before is nil for a thing that is new, and After for one that is deleted. Neither may hold a secret.
	Before, After any
	// Why is the log's message.
	Why string
	// Summary, if set, is logged in place of the fields that differ.
	Summary []string
	// Object is set for an object of the management cluster. Later reads of a dry run must see it.
	Object client.Object
	// Status is set for a write of Object's status.
	Status bool
}

// Writer makes changes.
type Writer struct {
	// DryRun, if set, gets each change, and none is made.
	DryRun func(Change)
}

// Do calls send, and logs the change if that succeeds. The keys and values say whose change it is.
func (w Writer) Do(ctx context.Context, change Change, send func() error, keysAndValues ...any) error {
	if w.DryRun != nil {
		w.DryRun(change)
		return nil
	}
	if err := send(); err != nil {
		return err
	}
	if logger := log.FromContext(ctx); logger.Enabled() {
		if change.Summary == nil {
			change.Summary = Diff(change.Before, change.After)
		}
		logger.Info(change.Why, append(keysAndValues, "object", change.Kind+" "+change.Name, "changes", change.Summary)...)
	}
	return nil
}

// InWorkload names a thing in a workload cluster.
func InWorkload(cluster client.ObjectKey, namespace, name string) string {
	return path.Join(namespace, name) + " in " + cluster.String()
}
