package scalerrelease

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// Discovery returns a Controller's Discover. It asks once a period for all releases, since a provider or a new Cluster
// API can come at any time.
func Discovery(config *rest.Config, period time.Duration) func() (scalers.APIs, error) {
	answers := memo.New[struct{}, scalers.APIs](period)
	return func() (scalers.APIs, error) {
		return answers.Get(struct{}{}, func() (scalers.APIs, error) { return discover(config) })
	}
}

func discover(config *rest.Config) (scalers.APIs, error) {
	apis := scalers.APIs{Versions: map[string][]string{}, Preferred: map[string]string{}}
	client, err := discovery.NewDiscoveryClientForConfig(config)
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
}
