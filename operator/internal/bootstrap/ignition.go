package bootstrap

import (
	"fmt"

	"sigs.k8s.io/yaml"
)

// ignition is what a KubeadmConfig adds for an image such as Flatcar.
type ignition struct {
	ContainerLinuxConfig struct {
		AdditionalConfig string `json:"additionalConfig"`
	} `json:"containerLinuxConfig"`
}

// read returns the systemd units, and the file systems that they may mount.
func (i *ignition) read() (units []script, filesystems []filesystem) {
	var config struct {
		Storage struct {
			Filesystems []struct {
				Mount filesystem `json:"mount"`
			} `json:"filesystems"`
		} `json:"storage"`
		Systemd struct {
			Units []struct {
				Contents string `json:"contents"`
			} `json:"units"`
		} `json:"systemd"`
	}
	// Cluster API makes no bootstrap data of one that is not valid, and says so itself.
	_ = yaml.Unmarshal([]byte(i.ContainerLinuxConfig.AdditionalConfig), &config)
	for index, unit := range config.Systemd.Units {
		units = append(units, scriptOf(fmt.Sprintf("Ignition's systemd.units[%d]", index), unit.Contents))
	}
	for _, one := range config.Storage.Filesystems {
		filesystems = append(filesystems, one.Mount)
	}
	return units, filesystems
}
