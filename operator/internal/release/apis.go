package release

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// managementAPIs asks once a period for all releases, since a provider or a new Cluster API can come at any time.
func (c *Controller) managementAPIs() (scalers.APIs, error) {
	c.apisOnce.Do(func() { c.apis = memo.New[struct{}, scalers.APIs](c.SyncPeriod) })
	return c.apis.Get(struct{}{}, func() (scalers.APIs, error) {
		apis := scalers.APIs{Versions: map[string][]string{}, Preferred: map[string]string{}}
		client, err := discovery.NewDiscoveryClientForConfig(c.Management.Config)
		if err != nil {
			return apis, err
		}
		// An aggregated API that is down has none of Cluster API's kinds.
		groups, lists, err := client.ServerGroupsAndResources()
		if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
			return apis, fmt.Errorf("discovering the management cluster's APIs: %w", err)
		}
		for _, group := range groups {
			apis.Preferred[group.Name] = group.PreferredVersion.Version
		}
		for _, list := range lists {
			at := schema.FromAPIVersionAndKind(list.GroupVersion, "")
			for _, resource := range list.APIResources {
				name := resource.Name + "." + at.Group
				apis.Versions[name] = append(apis.Versions[name], at.Version)
			}
		}
		return apis, nil
	})
}
