package plan

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/rollout"
)

// ScalerAction is what would happen to a scaler's pods.
type ScalerAction string

// The ScalerActions. Update changes the release and leaves its pods running.
const (
	Install   ScalerAction = "Install"
	Restart   ScalerAction = "Restart"
	Update    ScalerAction = "Update"
	Uninstall ScalerAction = "Uninstall"
)

// CausePools is the cause of a restart for a change of the cluster's own pools.
const CausePools = "pools"

// Scaler is one change of a release. A release has two if its pools change at once, and its settings in its turn.
type Scaler struct {
	Cluster string       `json:"cluster"`
	Scaler  string       `json:"scaler"`
	Action  ScalerAction `json:"action"`
	// Causes are CausePools, the fields of the merged profile that change, or else the Helm values that do.
	Causes []string `json:"causes,omitempty"`
	// Rollout is the ClusterScalerProfile that paces the change. With none, it goes out at once.
	Rollout string `json:"rollout,omitempty"`
	Stage   string `json:"stage,omitempty"`
	order   int
}

// leavePodsAlone are the Helm values that no pod template is rendered from. A ServiceAccount's annotations are not
// among them, since the pods carry their digest.
var leavePodsAlone = []string{
	"record", "metrics", "managementRules", "roleNamespace", "runtime.replicas", "runtime.stopOldPods",
	"runtime.stopOnePod",
}

func (one *part) addScaler(release *recorded) {
	scaler := Scaler{Cluster: one.name(), Scaler: path.Base(release.release)}
	var values, settings, others []string
	var pools, layers bool
	for _, field := range changedFields(release.Before, release.After) {
		switch {
		case within(field, "record.pools"):
			pools = true
		case within(field, "record.admin"):
			layers = true
		case strings.HasPrefix(field, "record.profile."):
			settings = append(settings, strings.TrimPrefix(field, "record.profile."))
		case !within(field, leavePodsAlone...):
			values = append(values, field)
		case !within(field, "record"):
			others = append(others, field)
		}
	}
	switch {
	case isNothing(release.Before):
		scaler.Action = Install
	case isNothing(release.After):
		scaler.Action = Uninstall
	case len(values) > 0:
		scaler.Action, scaler.Causes = Restart, settings
	case len(others) > 0:
		scaler.Action, scaler.Causes = Update, settings
	default:
		return
	}
	governing := rollout.Governing(one.layers)
	paced := governing != nil && layers && len(scaler.Causes) > 0
	switch {
	case scaler.Action == Install || scaler.Action == Uninstall:
	case pools && paced:
		first := scaler
		first.Causes = []string{CausePools}
		one.Scalers = append(one.Scalers, first)
	case pools:
		scaler.Causes = append([]string{CausePools}, settings...)
	case len(settings) == 0:
		scaler.Causes = slices.Concat(values, others)
	}
	if paced {
		at, stage := governing.Spec.Rollout.StageOf(one.namespace.clusters[one.cluster].Labels)
		scaler.Rollout, scaler.Stage, scaler.order = governing.Name, stage.Name, at
	}
	one.Scalers = append(one.Scalers, scaler)
}

func isNothing(side any) bool {
	text, _ := side.(json.RawMessage)
	return len(text) == 0 || string(text) == "null"
}

// changedFields returns paths such as runtime.image.
func changedFields(before, after any) []string {
	fields := change.Diff(before, after)
	for i := range fields {
		fields[i], _, _ = strings.Cut(fields[i], ": ")
	}
	return fields
}

func within(field string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		return field == parent || strings.HasPrefix(field, parent+".")
	})
}
