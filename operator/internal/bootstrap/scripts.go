package bootstrap

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// script is a command or a file that takes effect before the kubelet starts. Only its plainest statements are read.
type script struct {
	// field is where the config has it.
	field string
	lines []string
	// fstab is set if it is that file or speaks of it.
	fstab bool
}

var (
	// These match whole statements, so that one with a variable or a sum is not taken at its word.
	hugePagesSysctl = regexp.MustCompile(
		`^(?:sysctl\s+(?:-\w+\s+)*|echo\s+)?["']?vm\.nr_hugepages\s*=\s*(\d{1,7})["']?(?:\s*[>|].*)?$`)
	hugePagesWrite = regexp.MustCompile(`^echo\s+["']?(\d{1,7})["']?\s*(?:>|\|\s*(?:sudo\s+)?tee)\s*` +
		`/(?:proc/sys/vm|sys/kernel/mm/hugepages/hugepages-(\d{1,7})kB)/nr_hugepages\b`)
	localDisks = regexp.MustCompile(
		`(?i)(?:setup-local-disks\s(?:.*\s)?|--local-disks\s+|LOCAL_DISKS=)["']?(raid0|raid10)\b`)
	// labelsOrTaints matches the kubelet's flags, and the flags and the keys of k3s's agent.
	labelsOrTaints = regexp.MustCompile(`--node-(?:label|taint)|--register-with-taints|node-(?:label|taint)\+?:`)
	kubeletUnbound = regexp.MustCompile(`--no-bind-(?:kubelet|mounts)\b`)
)

// settings are words that give away a script's change to an amount.
var settings = []struct {
	resource corev1.ResourceName
	words    []string
}{
	{corev1.ResourcePods, []string{"max-pods", "maxPods", "pods-per-core", "podsPerCore"}},
	{corev1.ResourceMemory, []string{
		"kube-reserved", "kubeReserved", "system-reserved", "systemReserved", "eviction-hard", "evictionHard",
		"nr_hugepages", "hugepages=",
	}},
	{corev1.ResourceCPU, []string{"reserved-cpus", "reservedSystemCPUs"}},
	{corev1.ResourceEphemeralStorage, []string{"--root-dir", "localStorage"}},
}

func scriptOf(field, text string) script {
	s := script{field: field, fstab: strings.Contains(text, fstabPath)}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		for statement := range strings.SplitSeq(strings.ReplaceAll(line, "&&", ";"), ";") {
			s.lines = append(s.lines, strings.TrimPrefix(strings.TrimSpace(statement), "sudo "))
		}
	}
	return s
}

// scripts returns the files whose settings have not been read.
func (f files) scripts() (scripts []script) {
	for _, one := range f {
		if text, readable := one.text(); readable && !one.used {
			s := scriptOf(one.field, text)
			s.fstab = s.fstab || one.Path == fstabPath
			scripts = append(scripts, s)
		}
	}
	return scripts
}

func scriptsOf(field string, commands []string) (scripts []script) {
	for i, command := range commands {
		scripts = append(scripts, scriptOf(fmt.Sprintf("%s[%d]", field, i), command))
	}
	return scripts
}

// describe reads huge pages and the use of local disks, and notes the other settings that the script speaks of.
func (s *script) describe(kubelet *capacity.Kubelet) {
	for _, line := range s.lines {
		if strings.Contains(line, "nr_hugepages") && readHugePages(kubelet, line) {
			continue
		}
		if strings.Contains(line, "local-disks") || strings.Contains(line, "LOCAL_DISKS") {
			if match := localDisks.FindStringSubmatch(line); match != nil && !kubeletUnbound.MatchString(line) {
				kubelet.Storage.RAID = strings.ToUpper(match[1])
			}
		}
		for _, setting := range settings {
			for _, word := range setting.words {
				if strings.Contains(line, word) {
					kubelet.Doubt(setting.resource, "%s speaks of %s in a way that is not read; if that changes what a node "+
						"offers, set %s in spec.capacity.resources", s.field, strings.Trim(word, "-="), setting.resource)
				}
			}
		}
		if labelsOrTaints.MatchString(line) {
			kubelet.Note("the labels or taints in %s are not read; put those that pods depend on in spec.capacity", s.field)
		}
	}
}

func readHugePages(kubelet *capacity.Kubelet, line string) bool {
	match := hugePagesWrite.FindStringSubmatch(line)
	if match == nil {
		if match = hugePagesSysctl.FindStringSubmatch(line); match == nil {
			return false
		}
	}
	// The kernel's default size, on both amd64 and arm64.
	kibibytes := int64(2048)
	if len(match) > 2 && match[2] != "" {
		kibibytes, _ = strconv.ParseInt(match[2], 10, 64)
	}
	if kubelet.HugePages == nil {
		kubelet.HugePages = map[int64]int64{}
	}
	kubelet.HugePages[kibibytes<<10], _ = strconv.ParseInt(match[1], 10, 64)
	return true
}
