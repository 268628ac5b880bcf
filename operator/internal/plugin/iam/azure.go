package iam

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Role is a custom role of Azure's.
type Role struct {
	Name             string
	IsCustom         bool
	Actions          []string
	AssignableScopes []string
}

const azureScaleSets = "Microsoft.Compute/virtualMachineScaleSets/"

// azureRoles returns one for each level of scope, since a list needs a right on all that holds the listed things.
// The scaler is nil for the operator.
func azureRoles(name string, scaler scalers.CloudCaller, pools []Bound) (roles []Role) {
	subscriptions, resourceGroups, scaleSets := sets.New[string](), sets.New[string](), sets.New[string]()
	for _, pool := range pools {
		subscription := "/subscriptions/" + pool.Group.Scaled.Subscription
		subscriptions.Insert(subscription)
		if id := pool.Group.ID; pool.Mode == v1alpha1.ModeCloud {
			resourceGroups.Insert(subscription + "/resourceGroups/" + id.Parent)
			scaleSets.Insert(subscription + "/resourceGroups/" + id.Parent + "/providers/" + azureScaleSets + id.Name)
		}
	}
	add := func(what string, scopes sets.Set[string], actions ...string) {
		if scopes.Len() > 0 {
			roles = append(roles,
				Role{Name: name + ": " + what, IsCustom: true, Actions: actions, AssignableScopes: sets.List(scopes)})
		}
	}
	add("machine sizes", subscriptions, "Microsoft.Compute/skus/read")
	if scaler == nil {
		add("read", resourceGroups, azureScaleSets+"read", azureScaleSets+"virtualMachines/read")
		add("tag", scaleSets, "Microsoft.Resources/tags/read", "Microsoft.Resources/tags/write")
		return roles
	}
	permissions := scaler.Permissions(scalers.Azure)
	add("read", resourceGroups, permissions.Read...)
	add("resize", scaleSets, permissions.Resize...)
	return roles
}
