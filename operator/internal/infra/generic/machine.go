package generic

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

const (
	cpu    = corev1.ResourceCPU
	memory = corev1.ResourceMemory
	disk   = corev1.ResourceEphemeralStorage

	mib = 1 << 20
	gib = 1 << 30
	// largest is more of any resource than a machine has, and still fits an int64 in thousandths.
	largest = 1 << 50
)

// machine is a capacity.Machine while it is being described. Its setters take the name of the field that a value is
// from, and leave the resource unknown, with that name in the cause, if the value is unset or malformed.
type machine struct {
	capacity.Machine
	// object is the template's kind and name.
	object string
	// pinned are the pool's failure domains, and domains the cluster's.
	pinned  []string
	domains []clusterv1.FailureDomain
	causes  map[corev1.ResourceName]string
}

// unknown records why the spec does not give some resources.
func (m *machine) unknown(cause string, names ...corev1.ResourceName) {
	if m.causes == nil {
		m.causes = map[corev1.ResourceName]string{}
	}
	for _, name := range names {
		m.causes[name] = cause
	}
}

// setUnits takes a whole number of some unit.
func (m *machine) setUnits(name corev1.ResourceName, field string, count, unit int64) {
	switch {
	case count == 0:
		m.unknown(field+" is not set", name)
	case count < 0 || count > largest/unit:
		m.unknown(fmt.Sprintf("%s is %d, which no machine can have", field, count), name)
	case name == memory || name == disk:
		m.SetBytes(name, count*unit, v1alpha1.SourceInfrastructure)
	default:
		m.SetCount(name, count*unit, v1alpha1.SourceInfrastructure)
	}
}

// setDecimal takes a number of some unit that is kept in a string, and may have a fraction.
func (m *machine) setDecimal(name corev1.ResourceName, field string, text capacity.Amount, unit int64) {
	number, err := strconv.ParseFloat(string(text), 64)
	switch amount := number * float64(unit); {
	case text == "":
		m.unknown(field+" is not set", name)
	case err == nil && amount >= 1 && amount <= largest:
		m.setUnits(name, field, int64(amount), 1)
	default:
		m.unknown(fmt.Sprintf("%s is %.40q, which is not a size such as 4", field, text), name)
	}
}

// setQuantity takes a Kubernetes quantity.
func (m *machine) setQuantity(name corev1.ResourceName, field string, text capacity.Amount) {
	switch amount, valid := text.Quantity(); {
	case text == "":
		m.unknown(field+" is not set", name)
	case valid && amount.Sign() > 0 && amount.CmpInt64(largest) <= 0:
		m.SetResource(name, amount, v1alpha1.SourceInfrastructure)
	default:
		m.unknown(fmt.Sprintf("%s is %.40q, which is not a quantity such as 16Gi", field, text), name)
	}
}

// factor is a number of sockets, cores or threads.
type factor struct {
	field string
	count int64
}

// setCPUs multiplies the factors, which must all be set.
func (m *machine) setCPUs(factors ...factor) {
	total := int64(1)
	for _, one := range factors {
		switch {
		case one.count == 0:
			m.unknown(one.field+" is not set", cpu)
			return
		case one.count < 0 || one.count > math.MaxUint16:
			m.unknown(fmt.Sprintf("%s is %d, which no machine can have", one.field, one.count), cpu)
			return
		}
		total *= one.count
	}
	m.SetCount(cpu, total, v1alpha1.SourceInfrastructure)
}

func (m *machine) addGPUs(name corev1.ResourceName, count int64) {
	had := m.Resources[name]
	m.SetCount(name, had.Value()+count, v1alpha1.SourceInfrastructure)
}

// label skips an empty value.
func (m *machine) label(key, value string) {
	if value != "" {
		m.SetLabel(key, value, v1alpha1.SourceInfrastructure)
	}
}

// note records something about the template that was skipped.
func (m *machine) note(format string, args ...any) {
	m.Note("in %s, %s", m.object, fmt.Sprintf(format, args...))
}

// location returns what of gives for the pool's failure domain. For a pool without one, it is what of gives for every
// failure domain of the cluster, or empty if they differ.
func (m *machine) location(of func(clusterv1.FailureDomain) string) string {
	var found []string
	for _, name := range m.pinned {
		domain := clusterv1.FailureDomain{Name: name}
		if at := slices.IndexFunc(m.domains, func(d clusterv1.FailureDomain) bool { return d.Name == name }); at >= 0 {
			domain = m.domains[at]
		}
		found = append(found, of(domain))
	}
	if len(m.pinned) == 0 {
		for _, domain := range m.domains {
			found = append(found, of(domain))
		}
	}
	if found = slices.Compact(found); len(found) != 1 {
		return ""
	}
	return found[0]
}

func byName(domain clusterv1.FailureDomain) string { return domain.Name }

// explain says what is still unknown once the spec and the status have been read.
func (m *machine) explain() {
	var unreported, causes []string
	for _, name := range []corev1.ResourceName{cpu, memory} {
		switch amount := m.Resources[name]; {
		case !amount.IsZero():
		case m.causes[name] != "":
			causes = append(causes, m.causes[name])
		default:
			unreported = append(unreported, string(name))
		}
	}
	if len(causes) > 0 {
		m.Unknown = fmt.Sprintf("in %s, %s", m.object, strings.Join(slices.Compact(causes), ", and "))
	} else if len(unreported) > 0 {
		m.Unknown = fmt.Sprintf("%s has no %s in status.capacity", m.object, strings.Join(unreported, " and "))
	}
	if _, known := m.Resources[disk]; !known && m.causes[disk] != "" {
		m.doubt(disk, "%s, so %s is not derived; if pods request it, set it in spec.capacity.resources", m.causes[disk], disk)
	}
	if len(m.pinned) > 0 && m.Labels[corev1.LabelTopologyZone] == "" {
		m.Note("no zone is derived from the failure domain %.200s, since nodes need not carry that name as their zone; if "+
			"pods or volumes select a zone, set %s in spec.capacity.labels", strings.Join(m.pinned, ", "),
			corev1.LabelTopologyZone)
	}
}

// doubt is a note that goes once a node or the user has given the amount.
func (m *machine) doubt(name corev1.ResourceName, format string, args ...any) {
	note := fmt.Sprintf("in %s, %s", m.object, fmt.Sprintf(format, args...))
	m.Doubts = append(m.Doubts, capacity.Doubt{Resource: name, Note: note})
}
