package aws

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// EKS's network controller adds these to nodes, and to the requests of the pods that need them.
const (
	windowsAddress = corev1.ResourceName("vpc.amazonaws.com/PrivateIPv4Address")
	podInterface   = corev1.ResourceName("vpc.amazonaws.com/pod-eni")
)

var taintEffects = map[string]corev1.TaintEffect{
	"no-schedule": corev1.TaintEffectNoSchedule, "no-execute": corev1.TaintEffectNoExecute,
	"prefer-no-schedule": corev1.TaintEffectPreferNoSchedule,
}

// describeManaged adds what EKS itself puts on a node group's nodes.
func (m *instance) describeManaged(infraObject *poolObject, ownImage bool) {
	spec := &infraObject.Spec
	for _, key := range slices.Sorted(maps.Keys(spec.Labels)) {
		m.SetLabel(key, spec.Labels[key], v1alpha1.SourceInfrastructure)
	}
	m.SetLabel("eks.amazonaws.com/nodegroup", spec.NodegroupName, v1alpha1.SourceInfrastructure)
	capacityType := "ON_DEMAND"
	if spec.CapacityType == "spot" {
		capacityType = "SPOT"
	}
	m.Platform.SetLabel("eks.amazonaws.com/capacityType", capacityType, v1alpha1.SourceInfrastructure)
	for _, taint := range spec.Taints {
		m.AddTaint(taint.Key, taint.Value, taintEffects[taint.Effect], v1alpha1.SourceInfrastructure)
	}
	if spec.LaunchTemplate == nil {
		m.NoBootstrap = "CAPA gives it only to a node group that has an awsLaunchTemplate; " +
			"set labels and taints in the AWSManagedMachinePool"
	}
	if ownImage || m.NetworkPods == 0 {
		return
	}
	// With an image of its own choosing, EKS caps the pod limit.
	m.booted.forEKS, m.podCeiling = true, 110
	if m.Resources.Cpu().Value() > 30 {
		m.podCeiling = 250
	}
	m.NetworkPods = min(m.NetworkPods, m.podCeiling)
	m.SetCount(corev1.ResourcePods, m.NetworkPods, v1alpha1.SourceMachineType)
}

// describeEKS adds what EKS's images reserve, and what its network controller adds.
func (m *instance) describeEKS(cluster *clusterSpec) {
	if len(m.types) == 0 {
		return
	}
	m.ImageConfigures = m.booted.forEKS
	if m.Labels[corev1.LabelOSStable] == "windows" {
		// EKS's Windows images reserve nothing beyond the kubelet's own eviction thresholds.
		m.ImageConfig = &capacity.KubeletConfig{}
		if addresses := m.smallest(func(t *instanceType) int64 { return t.pods(true) }); cluster.onEKS && addresses > 0 {
			m.Platform.SetCount(windowsAddress, addresses, v1alpha1.SourceMachineType)
		}
		return
	}

	cni := cniOf(cluster)
	if cni.enabled("ENABLE_POD_ENI") {
		m.Doubts = append(m.Doubts, capacity.Doubt{Resource: podInterface, Note: fmt.Sprintf("pods that have a security "+
			"group ask for %s, which EC2 does not give for an instance type, so they cannot wake the pool until a node has "+
			"been seen; set it in spec.capacity.resources", podInterface)})
	}
	pods := m.NetworkPods
	if m.podCeiling > 0 {
		pods = min(m.smallest(cni.pods), m.podCeiling)
	}
	// The memory that is reserved grows with the pod limit, so of mixed types the smallest may not have the least left.
	left := m.smallest(func(t *instanceType) int64 {
		// Amazon Linux goes by its own table of limits, whatever limit the kubelet is given.
		limit := t.pods(false)
		if m.booted.bottlerocket && m.podCeiling > 0 {
			limit = pods
		}
		return t.memoryMiB - (255 + 11*limit)
	})
	m.ImageConfig = &capacity.KubeletConfig{
		MaxPods: pods,
		KubeReserved: capacity.Amounts{
			"cpu":               capacity.Amount(fmt.Sprintf("%dm", reservedMilliCPU(m.Resources.Cpu().Value()))),
			"memory":            capacity.Amount(fmt.Sprintf("%dMi", m.Resources.Memory().Value()>>20-left)),
			"ephemeral-storage": "1Gi",
		},
	}
}

// reservedMilliCPU is 6% of the first cpu, 1% of the second, 0.5% of the next two and 0.25% of the rest.
func reservedMilliCPU(cpus int64) int64 {
	return 60 + 10*min(cpus-1, 1) + 5*min(max(cpus-2, 0), 2) + max(cpus-4, 0)*5/2
}

// cni has the VPC CNI's variables that the control plane's object sets.
type cni map[string]string

func cniOf(cluster *clusterSpec) cni {
	variables := cni{}
	for _, addon := range cluster.Addons {
		var values struct {
			Env map[string]string `json:"env"`
		}
		// EKS refuses a configuration that is not valid, which then changes no node.
		if addon.Name == "vpc-cni" && yaml.Unmarshal([]byte(addon.Configuration), &values) == nil {
			maps.Copy(variables, values.Env)
		}
	}
	for _, variable := range cluster.VPCCNI.Env {
		variables[variable.Name] = variable.Value
	}
	return variables
}

func (c cni) enabled(name string) bool {
	on, _ := strconv.ParseBool(c[name])
	return on
}

// pods is the formula that EKS applies to a node group. Custom networking gives pods no address of the first
// interface, and prefix delegation makes 16 of each address.
func (c cni) pods(t *instanceType) int64 {
	interfaces, addresses := t.interfaces, t.addressesPerInterface-1
	if c.enabled("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG") {
		interfaces--
	}
	if c.enabled("ENABLE_PREFIX_DELEGATION") && t.nitro {
		addresses *= 16
	}
	return interfaces*addresses + 2
}
