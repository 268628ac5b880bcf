// Package iam works out the least that the operator and the scalers must be allowed in a cluster's cloud.
package iam

import (
	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Operator is who a Grant is for when that is not a scaler.
const Operator = "operator"

// Grant is one AWS policy or Azure role.
type Grant struct {
	For   string        `json:"for"`
	Cloud scalers.Cloud `json:"cloud"`
	// Role is the AWS role that the policy belongs on, if the cluster's identity has the operator assume one.
	Role string `json:"role,omitempty"`
	// Document is what `aws iam create-policy` or `az role definition create` takes. A role is assigned at each of its
	// assignable scopes.
	Document any `json:"document"`
}

// Bound is a pool that has a binding.
type Bound struct {
	Scaler v1alpha1.Scaler
	Mode   v1alpha1.Mode
	Group  *infra.Group
}

// Grants returns the operator's, and then each scaler's. Those who call no cloud get none.
func Grants(cluster string, pools []Bound) []Grant {
	onAWS, onAzure := map[string][]Bound{}, map[string][]Bound{}
	for _, pool := range pools {
		byHolder := map[scalers.Cloud]map[string][]Bound{scalers.AWS: onAWS, scalers.Azure: onAzure}[pool.Group.Scaled.Cloud]
		if byHolder == nil {
			continue
		}
		byHolder[Operator] = append(byHolder[Operator], pool)
		// Spot's agent calls only Spot, which has a role of its own making.
		if pool.Mode == v1alpha1.ModeCloud && pool.Scaler != v1alpha1.ScalerSpot {
			byHolder[string(pool.Scaler)] = append(byHolder[string(pool.Scaler)], pool)
		}
	}
	grants := []Grant{}
	for _, holder := range []string{Operator, string(v1alpha1.ScalerClusterAutoscaler), string(v1alpha1.ScalerEscalator)} {
		if pools := onAWS[holder]; pools != nil {
			grant := Grant{For: holder, Cloud: scalers.AWS, Document: awsPolicy(holder, pools)}
			if holder == Operator {
				grant.Role = pools[0].Group.Role
			}
			grants = append(grants, grant)
		}
		for _, role := range azureRoles(cluster, holder, onAzure[holder]) {
			grants = append(grants, Grant{For: holder, Cloud: scalers.Azure, Document: role})
		}
	}
	return grants
}
