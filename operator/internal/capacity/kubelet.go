package capacity

import (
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
	// Reservations are the settings that hold resources back from pods.
	Reservations []string
	// FormerlyUnread is set when an earlier release passed over this kind of config.
	FormerlyUnread bool
}

// Flag reads one of the kubelet's flags, as people write it.
func (k *Kubelet) Flag(name, value string) {
	switch name = strings.TrimLeft(unquote(name), "-"); {
	case name == "node-labels":
		k.setLabels(value, v1alpha1.SourceBootstrap)
	case name == "register-with-taints":
		k.addTaints(value, v1alpha1.SourceBootstrap)
	case name == "max-pods":
		if pods, err := strconv.ParseInt(unquote(value), 10, 32); err == nil && pods > 0 {
			k.SetCount(corev1.ResourcePods, pods, v1alpha1.SourceBootstrap)
		} else {
			k.Note("the kubelet's max-pods is skipped: it is not a positive number; set pods in spec.capacity.resources")
		}
	case slices.Contains(reservations, name):
		k.Reservations = append(k.Reservations, name+"="+value)
	}
}

// Args reads a command line in which a flag's value follows an equals sign, a space, or is the next item.
func (k *Kubelet) Args(args []string) {

	for _, flag := range flagStart.Split(strings.Join(args, " "), -1) {
		if at := strings.IndexAny(flag, "= "); at >= 0 {
			k.Flag(flag[:at], flag[at+1:])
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

func entries(list string) []string {
	var all []string
	for entry := range strings.SplitSeq(template.ReplaceAllString(list, "{{}}"), ",") {
		if entry = unquote(entry); entry != "" {
			all = append(all, entry)
		}
	}
	return all
}

// unquote trims quotes whether or not they pair up, since a quoted list has one on its first entry and one on its last.
func unquote(text string) string { return strings.Trim(text, " \t\r\n\"'") }

func isTemplate(text string) bool { return strings.Contains(text, "{{") || strings.Contains(text, "$") }
