package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// installation is a pool named web, and the spec of a binding for it.
type installation struct {
	// prepare makes all that the user and the providers made.
	prepare func() *testbed.Pool
	binding []string
	// gains are the arguments and variables that today's scaler needs beyond format 1's.
	gains []string
	// formerly, if set, turns the pool into one that format 1 bound and that a new binding is refused. Today's manager
	// keeps it, with the warning.
	formerly func(*testbed.Pool)
	warning  string
	// story is what the log must tell of its life cycle.
	story story
}

const startupTaint = "--startup-taint=node.cluster.x-k8s.io/uninitialized"

// installations has one for each scaler and mode. Each gets a cluster with a fixed name, because that name is part of
// what is stored. A name can be used only once in a test bed, so each table gives a prefix of its own.
func installations(prefix string) []TableEntry {
	entry := func(description, name string, given installation) TableEntry {
		return Entry(description, Label("cluster:"+prefix+name), given)
	}
	withTags := story{
		bind: []string{addedFinalizer, marked, tagged, installed},
		rest: []string{mirrored, uninstalled, untagged, handedBack, removedFinalizer},
	}
	withoutTags := []string{mirrored, uninstalled, handedBack, removedFinalizer}
	return []TableEntry{
		entry("cluster-autoscaler on AWS", "aws", installation{
			prepare: func() *testbed.Pool {
				applyKeys("{AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key}")
				applyProfile("default",
					"{clusterAutoscaler: {scanInterval: 5s, credentials: {secretRef: {name: keys}}}}")
				pool := addPool("web", 2, labelled("web"))
				must(pool.RegisterNodes(ctx))
				return pool
			},
			binding: []string{
				"poolRef: {name: web}", "scaler: cluster-autoscaler", "maxReplicas: 8",
				"clusterAutoscaler: {priority: 5}",
			},
			gains: []string{startupTaint},
			story: withTags,
		}),
		entry("cluster-autoscaler in the management cluster, with a mark set by hand", "management", installation{
			prepare: func() *testbed.Pool {
				applyProfile("default", "{placement: Management}")
				return addPool("web", 2, testbed.PoolSpec{Pool: "metadata: {annotations: {" + mark + ": by-hand}}"})
			},
			binding: []string{"poolRef: {name: web}", "scaler: cluster-autoscaler"},
			gains:   []string{startupTaint},
			story:   withTags,
		}),
		entry("cluster-autoscaler on Azure", "azure", installation{
			prepare: func() *testbed.Pool {
				pool, _ := addScaleSet(useAzure(), "web", 2)
				return pool
			},
			binding: []string{"poolRef: {name: web}", "scaler: cluster-autoscaler", bounded},
			gains:   []string{startupTaint, "AZURE_ENABLE_DYNAMIC_INSTANCE_LIST=true"},
			story:   withTags,
		}),
		entry("cluster-autoscaler in ClusterAPI mode", "clusterapi", installation{
			prepare: func() *testbed.Pool {
				return must(cluster.AddPoolOf(ctx, "MachineDeployment", "web", "ExampleMachineTemplate",
					"{spec: {}, status: {capacity: {cpu: 8, memory: 32Gi}}}", testbed.PoolSpec{
						Replicas: new(int32(2)), Pool: "metadata: {annotations: {" + capacity + "labels: pool=ci}}",
					}))
			},
			binding: []string{"poolRef: {kind: MachineDeployment, name: web}", "scaler: cluster-autoscaler", bounded},
			gains: []string{
				startupTaint, "CAPI_VERSION=v1beta1",
				"--node-group-auto-discovery=clusterapi:namespace=clusterapi,clusterName=clusterapi," +
					"cluster.x-k8s.io/deployment-name=web",
			},
			story: story{
				bind: []string{addedFinalizer, claimed, installed},
				rest: []string{uninstalled, handedBack, removedFinalizer},
			},
		}),
		entry("escalator", "escalator", installation{
			prepare: func() *testbed.Pool { return addPool("web", 2, labelled("web")) },
			binding: []string{"poolRef: {name: web}", "scaler: escalator"},
			story:   story{bind: []string{addedFinalizer, marked, installed}, rest: withoutTags},
		}),
		entry("Spot", "spot", installation{
			prepare: func() *testbed.Pool {
				bed.Spot.AddOcean(cluster.Name)
				applyKeys(fmt.Sprintf("{token: %s, account: %q}", spotserver.Token, spotserver.Account))
				applyProfile("default", "{spot: {credentials: {secretRef: {name: keys}}}}")
				pool := addPool("web", 2, labelled("web"))
				setDiscovery(pool, discoveryFile)
				return pool
			},
			formerly: func(pool *testbed.Pool) { setDiscovery(pool, "null") },
			warning:  "JoinTokenExpires",
			binding:  []string{"poolRef: {name: web}", "scaler: spot", "spot: {import: true}", "maxReplicas: 20"},
			story:    story{bind: []string{addedFinalizer, marked, installed, imported}, rest: withoutTags},
		}),
		entry("AKS", "aks", installation{
			prepare: func() *testbed.Pool {
				return must(cluster.AddPoolOf(ctx, "MachinePool", "web", "AzureManagedMachinePool",
					"{spec: {mode: User, sku: Standard_D2s_v3, scaling: {minSize: 2, maxSize: 5}}, "+
						"status: {ready: true, replicas: 3}}",
					testbed.PoolSpec{Replicas: new(int32(3)), Pool: "metadata: {annotations: {" + mark + ": aks}}"}))
			},
			binding: []string{"poolRef: {name: web}", "scaler: aks", bounded},
			story: story{
				bind: []string{addedFinalizer, claimed, savedAutoscaler, setAutoscaler},
				rest: []string{resetAutoscaler, handedBack, removedFinalizer},
			},
		}),
	}
}
