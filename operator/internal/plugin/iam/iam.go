// Package iam works out the least that the operator and the scalers must be allowed in a cluster's cloud.
package iam

import (
	"slices"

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
	// Role is the AWS role that the policy belongs on, if the cluster's identity has the operator assume one, or a
	// scaler's profiles name one. ClientID is the Azure identity that they name.
	Role     string `json:"role,omitempty"`
	ClientID string `json:"clientID,omitempty"`
	// Subject is the scaler's ServiceAccount, which that role or identity must trust.
	Subject     string       `json:"subject,omitempty"`
	TrustPolicy *TrustPolicy `json:"trustPolicy,omitempty"`
	// Document is what `aws iam create-policy` or `az role definition create` takes. A role is assigned at each of its
	// assignable scopes.
	Document any `json:"document"`
}

// Bound is a pool that has a binding.
type Bound struct {
	Scaler v1alpha1.Scaler
	Mode   v1alpha1.Mode
	Group  *infra.Group
	// Profile names the binding's ScalerProfile.
	Profile string
}

// Holders returns all who can get a Grant: the operator, and then the scalers that call a cloud.
func Holders(byName map[v1alpha1.Scaler]scalers.Scaler) []string {
	holders := []string{Operator}
	for name, scaler := range byName {
		if _, calls := scaler.(scalers.CloudCaller); calls {
			holders = append(holders, string(name))
		}
	}
	slices.Sort(holders[1:])
	return holders
}

// Grants returns the operator's, and then each scaler's. Those who call no cloud get none.
func Grants(cluster string, pools []Bound, byName map[v1alpha1.Scaler]scalers.Scaler) []Grant {
	grants := []Grant{}
	for _, holder := range Holders(byName) {
		onAWS, onAzure := calledFor(holder, scalers.AWS, pools), calledFor(holder, scalers.Azure, pools)
		// It is nil for the operator.
		scaler, _ := byName[v1alpha1.Scaler(holder)].(scalers.CloudCaller)
		if len(onAWS) > 0 {
			grant := Grant{For: holder, Cloud: scalers.AWS}
			if scaler == nil {
				grant.Role, grant.Document = onAWS[0].Group.Role, operatorPolicy(onAWS, byName)
			} else {
				grant.Document = scalerPolicy(onAWS, scaler.Permissions(scalers.AWS))
			}
			grants = append(grants, grant)
		}
		for _, role := range azureRoles(cluster+" "+holder, scaler, onAzure) {
			grants = append(grants, Grant{For: holder, Cloud: scalers.Azure, Document: role})
		}
	}
	return grants
}

// calledFor returns the pools for which a holder calls a cloud.
func calledFor(holder string, cloud scalers.Cloud, pools []Bound) []Bound {
	return slices.DeleteFunc(slices.Clone(pools), func(pool Bound) bool {
		resizes := pool.Mode == v1alpha1.ModeCloud && string(pool.Scaler) == holder
		return pool.Group.Scaled.Cloud != cloud || holder != Operator && !resizes
	})
}
