package capacity

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// template matches what cloud-init's Jinja or a shell fills in on the node. It may hold commas of its own.
var template = regexp.MustCompile("\\{\\{.*?\\}\\}|\\{%.*?%\\}|\\$\\{.*?\\}|\\$\\(.*?\\)|`.*?`")

var flagStart = regexp.MustCompile(`(?:^|\s)--`)

// reservations are the kubelet's flags that change what a node offers to pods.
var reservations = []string{"kube-reserved", "system-reserved", "eviction-hard", "reserved-cpus", "pods-per-core"}

// Kubelet is what a pool's bootstrap settings say of its nodes.
type Kubelet struct {
	Shape
	// PodsFromNetwork is set where the node's bootstrap limits pods to the addresses that its interfaces can hold.
	PodsFromNetwork bool
	// Reservations identify the flags that hold resources back from pods, in a stored digest. Nothing else reads them.
	Reservations []string
	// FormerlyUnread is set when an earlier release passed over this kind of config.
	FormerlyUnread bool
	// Revision is raised when a release reads more of one kind of config, so that what its nodes offered is kept.
	Revision int
	// Origin is the config's kind and name.
	Origin string
	// Unread says why its labels and taints are unknown, if they are.
	Unread string

	// Defaults are the distribution's own. Config is laid over them, and the flags over both.
	Defaults KubeletConfig
	// Config is what Configure has read.
	Config KubeletConfig
	// UsesImageConfig is set where the cloud's node image writes the defaults: see Machine.ImageConfig.
	UsesImageConfig bool
	// ReplacesConfig is set where Config is the kubelet's whole file, so that no image's or cluster's counts.
	ReplacesConfig bool
	// ConfigFile, ConfigDir and RootDir are the flags config, config-dir and root-dir.
	ConfigFile, ConfigDir, RootDir string

	Storage Storage
	// HugePages counts the pages of each size in bytes that are set aside before the kubelet starts.
	HugePages map[int64]int64
	Doubts    []Doubt

	flags KubeletConfig
	// taintsConfigured is set while the taints are a configuration's, which a flag replaces.
	taintsConfigured bool
}

// Doubt notes a setting that may change an amount, and is not read.
func (k *Kubelet) Doubt(name corev1.ResourceName, format string, args ...any) {
	k.Doubts = append(k.Doubts, Doubt{name, fmt.Sprintf(format, args...)})
}

// Flag reads one of the kubelet's flags, as people write it.
func (k *Kubelet) Flag(name, value string) {
	name = strings.TrimLeft(unquote(name), "-")
	k.readFlag(name, value)
	switch {
	case name == "max-pods" && k.flags.MaxPods > 0:
		k.SetCount(corev1.ResourcePods, k.flags.MaxPods, v1alpha1.SourceBootstrap)
	case slices.Contains(reservations, name):
		k.Reservations = append(k.Reservations, name+"="+value)
	}
}

func (k *Kubelet) readFlag(name, value string) {
	count := func(into *int64, least int64) {
		if number, err := strconv.ParseInt(unquote(value), 10, 32); err == nil && number >= least {
			*into = number
		} else {
			k.Note("the kubelet's %s is skipped: it is not a positive number; set pods in spec.capacity.resources", name)
		}
	}
	// The kubelet takes an underscore in a flag's name for a dash.
	switch strings.ReplaceAll(name, "_", "-") {
	case "node-labels":
		k.setLabels(value, v1alpha1.SourceBootstrap)
	case "register-with-taints":
		k.dropConfiguredTaints()
		k.addTaints(value, v1alpha1.SourceBootstrap)
	case "max-pods":
		count(&k.flags.MaxPods, 1)
	case "pods-per-core":
		count(&k.flags.PodsPerCore, 0)
	case "kube-reserved":
		k.flags.KubeReserved.add(value, "=")
	case "system-reserved":
		k.flags.SystemReserved.add(value, "=")
	case "eviction-hard":
		k.flags.EvictionHard.add(value, "<")
	case "reserved-cpus":
		k.flags.ReservedSystemCPUs = Amount(unquote(value))
	case "config":
		k.ConfigFile = unquote(value)
	case "config-dir":
		k.ConfigDir = unquote(value)
	case "root-dir":
		k.RootDir = unquote(value)
	}
}

// Args reads a command line in which a flag's value follows an equals sign, a space, or is the next item.
func (k *Kubelet) Args(args []string) { eachFlag(args, k.Flag) }

// ArgsFromFile is Args for a place that an earlier release passed over, and keeps what was observed under that release.
func (k *Kubelet) ArgsFromFile(args ...string) { eachFlag(args, k.readFlag) }

func eachFlag(args []string, read func(name, value string)) {
	for _, flag := range flagStart.Split(strings.Join(args, " "), -1) {
		if at := strings.IndexAny(flag, "= "); at >= 0 {
			read(flag[:at], flag[at+1:])
		}
	}
}

// setLabels reads a list of key=value.
func (s *Shape) setLabels(list string, source v1alpha1.Source) {
	for _, entry := range entries(list) {
		key, value, _ := strings.Cut(entry, "=")
		s.SetLabel(unquote(key), unquote(value), source)
	}
}

// addTaints reads a list of key=value:Effect.
func (s *Shape) addTaints(list string, source v1alpha1.Source) {
	for _, entry := range entries(list) {
		pair, effect, _ := strings.Cut(entry, ":")
		key, value, _ := strings.Cut(pair, "=")
		s.AddTaint(unquote(key), unquote(value), corev1.TaintEffect(unquote(effect)), source)
	}
}

// MaskTemplates empties what the node fills in, so that the text can be split at its commas or spaces.
func MaskTemplates(text string) string { return template.ReplaceAllString(text, "{{}}") }

func entries(list string) []string {
	var all []string
	for entry := range strings.SplitSeq(MaskTemplates(list), ",") {
		if entry = unquote(entry); entry != "" {
			all = append(all, entry)
		}
	}
	return all
}

// unquote trims quotes whether or not they pair up, since a quoted list has one on its first entry and one on its last.
func unquote(text string) string { return strings.Trim(text, " \t\r\n\"'") }

func isTemplate(text string) bool { return strings.Contains(text, "{{") || strings.Contains(text, "$") }
