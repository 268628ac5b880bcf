package bootstrap

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// fileSpec is a file that cloud-init or Ignition writes on the node.
type fileSpec struct {
	Path        string    `json:"path"`
	Content     string    `json:"content"`
	Encoding    string    `json:"encoding"`
	ContentFrom *struct{} `json:"contentFrom"`
}

type file struct {
	fileSpec
	// field is where the config has it. Notes name that, and quote neither its path nor its content.
	field string
	// used is set once its settings have been read.
	used bool
}

// text returns the content, unless that is compressed or in a Secret.
func (f *file) text() (string, bool) {
	switch {
	case f.ContentFrom != nil:
	case f.Encoding == "":
		return f.Content, true
	case f.Encoding == "base64":
		decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(f.Content), ""))
		if err == nil {
			return string(decoded), true
		}
	}
	return "", false
}

// read returns the content of a file that is known to hold the kubelet's settings, or notes why it cannot.
func (f *file) read(kubelet *capacity.Kubelet) (string, bool) {
	f.used = true
	text, readable := f.text()
	if !readable {
		kubelet.Note("the kubelet's settings in %s are not read, since the file is in a Secret, compressed or not "+
			"valid base64; set what a node offers in spec.capacity", f.field)
	}
	return text, readable
}

func (f *file) configure(kubelet *capacity.Kubelet) {
	if text, readable := f.read(kubelet); readable {
		kubelet.Configure(f.field, []byte(text))
	}
}

type files []*file

func filesOf(specs []fileSpec) (all files) {
	for i, spec := range specs {
		spec.Path = path.Clean(spec.Path)
		all = append(all, &file{fileSpec: spec, field: fmt.Sprintf("files[%d]", i)})
	}
	return all
}

// at returns the file that ends up at a path, or nil.
func (f files) at(name string) *file {
	for _, one := range slices.Backward(f) {
		if one.Path == path.Clean(name) {
			return one
		}
	}
	return nil
}

// under returns the files below a directory that have one of some extensions, in the order of their paths.
func (f files) under(directory string, extensions ...string) (found files) {
	for _, one := range f {
		if directory != "" && within(one.Path, directory) && slices.Contains(extensions, path.Ext(one.Path)) {
			found = append(found, one)
		}
	}
	slices.SortStableFunc(found, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	return found
}

func within(name, directory string) bool {
	return strings.HasPrefix(path.Clean(name)+"/", strings.TrimSuffix(path.Clean(directory), "/")+"/")
}

// named returns the file that the kubelet's config flag names, if there is one.
func (f files) named(kubelet *capacity.Kubelet) *file {
	if kubelet.ConfigFile == "" {
		return nil
	}
	own := f.at(kubelet.ConfigFile)
	if own == nil {
		kubelet.Note("the file that the kubelet's config flag names is not among the config's files, so it is not read; " +
			"set what a node offers in spec.capacity")
	}
	return own
}

// replaceConfig reads the file that the kubelet's config flag names, unless that is the usual one.
func (f files) replaceConfig(kubelet *capacity.Kubelet, usual string) bool {
	if kubelet.ConfigFile == "" || path.Clean(kubelet.ConfigFile) == usual {
		return false
	}
	own := f.named(kubelet)
	if own == nil {
		return false
	}
	kubelet.ReplacesConfig = true
	own.configure(kubelet)
	return true
}

// dropIns reads the kubelet's drop-in files, which keep the default eviction thresholds that they do not set.
func (f files) dropIns(kubelet *capacity.Kubelet, directory string) {
	found := f.under(directory, ".conf")
	if len(found) > 0 && kubelet.Config.EvictionHard == nil {
		kubelet.Config.MergeDefaultEviction = true
	}
	for _, one := range found {
		one.configure(kubelet)
	}
}

var extraArgs = regexp.MustCompile(`(?m)^\s*(?:export\s+)?KUBELET_EXTRA_ARGS=(.*)$`)

// environment reads the flags in the file that kubeadm's unit for the kubelet passes last, so that they win.
func (f files) environment(kubelet *capacity.Kubelet) {
	for _, name := range []string{"/etc/default/kubelet", "/etc/sysconfig/kubelet"} {
		if one := f.at(name); one != nil {
			text, _ := one.read(kubelet)
			if all := extraArgs.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1); len(all) > 0 {
				kubelet.InField(one.field, func() { kubelet.ArgsFromFile(strings.Trim(all[len(all)-1][1], `"' `)) })
			}
		}
	}
}
