package bootstrap

import (
	"go.yaml.in/yaml/v3"
)

// addUserData takes the mounts from what a config adds to cloud-init's data, either as one document or as a document
// for each key. It returns the commands that run at boot.
func (h *host) addUserData(field, document string, byKey map[string]string) []script {
	var config struct {
		Mounts      [][]string   `yaml:"mounts"`
		Filesystems []filesystem `yaml:"fs_setup"`
		Commands    []string     `yaml:"bootcmd"`
	}
	// What has another form, such as Ignition's, is not meant for us. The rest is still filled in.
	_ = yaml.Unmarshal([]byte(document), &config)
	_ = yaml.Unmarshal([]byte(byKey["mounts"]), &config.Mounts)
	_ = yaml.Unmarshal([]byte(byKey["fs_setup"]), &config.Filesystems)
	_ = yaml.Unmarshal([]byte(byKey["bootcmd"]), &config.Commands)
	h.Mounts = append(h.Mounts, config.Mounts...)
	h.DiskSetup.Filesystems = append(h.DiskSetup.Filesystems, config.Filesystems...)
	return scriptsOf(field+" bootcmd", config.Commands)
}
