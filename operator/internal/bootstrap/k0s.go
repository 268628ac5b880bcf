package bootstrap

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=k0sworkerconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=k0sworkerconfigtemplates,verbs=get;list;watch

const k0sKubeletArgs = "--kubelet-extra-args"

var (
	shellWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	shellQuotes = strings.NewReplacer(`"`, "", "'", "", `\`, "")
)

// k0sSpec is a K0sWorkerConfig's.
type k0sSpec struct {
	host              `json:",inline"`
	Args              []string `json:"args"`
	UseSystemHostname bool     `json:"useSystemHostname"`
	// PreStartCommands is v1beta1's, and the rest are v1beta2's.
	PreStartCommands []string `json:"preStartCommands"`
	PreK0sCommands   []string `json:"preK0sCommands"`
	Provisioner      struct {
		Platform string `json:"platform"`
	} `json:"provisioner"`
}

func (s *k0sSpec) describe(kubelet *capacity.Kubelet) {
	if s.Provisioner.Platform == "windows" {
		kubelet.SetLabel(corev1.LabelOSStable, "windows", v1alpha1.SourceBootstrap)
	}
	worker, extra := s.commandLine(kubelet)
	last := func(name string) string { return slices.Concat([]string{""}, worker[name])[len(worker[name])] }
	kubelet.RootDir = cmp.Or(last("--kubelet-root-dir"), path.Join(cmp.Or(last("--data-dir"), "/var/lib/k0s"), "kubelet"))
	extra.describe(kubelet, "args "+k0sKubeletArgs)
	written := filesOf(s.Files)
	ownConfig := written.replaceConfig(kubelet, "")
	written.dropIns(kubelet, kubelet.ConfigDir)

	unlessReplaced := func(name, kubeletFlag string, replaced bool) {
		for _, list := range worker[name] {
			if replaced {
				kubelet.Note("the %s in args are skipped: the kubelet's own settings in %s replace them; "+
					"move them all to one place", name, k0sKubeletArgs)
			} else {
				kubelet.InField("args "+name, func() { kubelet.Flag(kubeletFlag, list) })
			}
		}
	}
	unlessReplaced("--labels", "node-labels", extra.has("node-labels"))
	unlessReplaced("--taints", "register-with-taints", ownConfig || len(kubelet.Taints) > 0)
	if !slices.Contains([]string{"", "default", "default-windows"}, last("--profile")) {
		kubelet.Doubt(corev1.ResourcePods, "the --profile in args is kept in the cluster's k0s configuration, which is not "+
			"read; if it sets maxPods or reservations, set pods, cpu and memory in spec.capacity.resources")
	}
	s.describeHost(kubelet, slices.Concat(written.scripts(), scriptsOf("preStartCommands", s.PreStartCommands),
		scriptsOf("preK0sCommands", s.PreK0sCommands)))
}

// commandLine returns the values of each of the worker's flags, and the kubelet's flags. The provider joins the entries
// that start with --kubelet-extra-args into one, which it puts last, and gives the whole line to a shell.
func (s *k0sSpec) commandLine(kubelet *capacity.Kubelet) (worker map[string][]string, extra flags) {
	var line, joined []string
	for i := 0; i < len(s.Args); i++ {
		rest, isExtra := strings.CutPrefix(s.Args[i], k0sKubeletArgs)
		if !isExtra {
			line = append(line, s.Args[i])
			continue
		}
		if !strings.HasPrefix(rest, "=") {
			kubelet.Note("args[%d] may keep nodes from starting, since the provider splits it at its first equals sign; "+
				"write it as one entry, with an equals sign after %s", i, k0sKubeletArgs)
			if rest == "" && i+1 < len(s.Args) {
				i++
				rest = s.Args[i]
			}
		}
		joined = append(joined, strings.TrimPrefix(rest, "="))
	}
	worker = shellFlags(strings.Join(line, " "))
	// The provider has an entry of its own, for the host's name.
	if inner := worker[k0sKubeletArgs]; len(inner) > 0 && len(joined) == 0 && s.UseSystemHostname {
		joined = inner[len(inner)-1:]
	} else if len(inner) > 0 {
		kubelet.Note("a %s in args is skipped: the provider drops one that does not start its entry; "+
			"give it an entry of its own", k0sKubeletArgs)
	}
	// k0s splits these at every space, and keeps the last of each name.
	byName := map[string]string{}
	for word := range strings.FieldsSeq(shellQuotes.Replace(capacity.MaskTemplates(strings.Join(joined, " ")))) {
		name, value, _ := strings.Cut(word, "=")
		byName[strings.TrimLeft(name, "-")] = value
	}
	return worker, flagsOf(byName)
}

// shellFlags splits a command line as a shell does. A flag's value follows an equals sign, or is the next word.
func shellFlags(line string) map[string][]string {
	found, words := map[string][]string{}, shellWord.FindAllString(capacity.MaskTemplates(line), -1)
	for i := 0; i < len(words); i++ {
		name, value, joined := strings.Cut(shellQuotes.Replace(words[i]), "=")
		if !joined && strings.HasPrefix(name, "-") && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			i++
			value = shellQuotes.Replace(words[i])
		}
		found[name] = append(found[name], value)
	}
	return found
}
