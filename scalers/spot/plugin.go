package spot

import (
	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// It is no scalers.CloudCaller: the agent calls only Spot, which has a role of its own making.
var (
	_ scalers.MachinePicker    = (*Scaler)(nil)
	_ scalers.BlockingReasoner = (*Scaler)(nil)
)

// PickerName implements scalers.MachinePicker.
func (*Scaler) PickerName() string { return "Ocean" }

// PicksLabel implements scalers.MachinePicker.
func (*Scaler) PicksLabel(key string) bool { return SetsItself(key) }

// BlockingReasons implements scalers.BlockingReasoner.
func (*Scaler) BlockingReasons() []string {
	return []string{v1alpha1.ReasonOceanClusterNotFound, v1alpha1.ReasonVirtualNodeGroupNotFound}
}
