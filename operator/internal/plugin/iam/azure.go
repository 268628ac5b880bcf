package iam

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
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
func azureRoles(cluster, holder string, pools []Bound) (roles []Role) {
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
			roles = append(roles, Role{Name: fmt.Sprintf("%s %s: %s", cluster, holder, what), IsCustom: true, Actions: actions, AssignableScopes: sets.List(scopes)})
		}
	}
	add("machine sizes", subscriptions, "Microsoft.Compute/skus/read")
	reads := []string{azureScaleSets + "read", azureScaleSets + "virtualMachines/read"}
	if holder == Operator {
		add("read", resourceGroups, reads...)
		add("tag", scaleSets, "Microsoft.Resources/tags/read", "Microsoft.Resources/tags/write")
		return roles
	}
	// The autoscaler also lists the resource group's plain machines, which are what a flexible scale set holds.
	add("read", resourceGroups, append(reads, "Microsoft.Compute/virtualMachines/read")...)
	add("resize", scaleSets, azureScaleSets+"write", azureScaleSets+"delete/action")
	return roles
}
