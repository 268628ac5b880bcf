package capacity

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Disks are those that a machine has beside its root disk.
type Disks struct {
	// Volumes has the size in bytes of each attached volume, by its device.
	Volumes map[string]int64
	// Local counts the NVMe disks that come with the machine type, and LocalBytes is the size of each.
	Local, LocalBytes int64
	// Kubelet is the volume that the image itself keeps the kubelet's directory on, if it does.
	Kubelet string
}

// Storage says where a bootstrap config puts the kubelet's directory. The zero value is the root disk.
type Storage struct {
	// Device is the disk that holds it, as the node names it, and Percent the share of that disk if it is not all.
	Device  string `json:"device,omitempty"`
	Percent int64  `json:"percent,omitempty"`
	// RAID is RAID0 or RAID10 if it is on an array of the machine's local disks.
	RAID string `json:"raid,omitempty"`
	// Mounted counts the disks that are known to be mounted somewhere else.
	Mounted int `json:"-"`
}

// The ways to make one array of local disks.
const (
	RAID0  = "RAID0"
	RAID10 = "RAID10"
)

// lettered matches the names of one disk, which is /dev/sdb to a cloud and /dev/xvdb to some kernels.
var lettered = regexp.MustCompile(`^(?:/dev/)?(?:sd|xvd)([a-z]+)\d*$`)

func diskOf(device string) string { return lettered.ReplaceAllString(device, "$1") }

// placeStorage makes ephemeral storage the size of the disk that holds the kubelet's directory. It returns that size,
// or 0 for the root disk.
func (e *estimate) placeStorage(disks *Disks, storage Storage) int64 {
	const name = corev1.ResourceEphemeralStorage
	var size int64
	switch device := cmp.Or(storage.Device, disks.Kubelet); {
	case storage.RAID == RAID0 && disks.Local > 0:
		size = disks.Local * disks.LocalBytes
	case storage.RAID == RAID10 && disks.Local >= 4:
		size = disks.Local * disks.LocalBytes / 2
	case device != "":
		sizes := disks.candidates(device)
		if len(sizes) == 0 {
			e.doubt(name, "the kubelet's directory is on a disk whose size is not known, so %s is the root disk's; %s", name,
				orOverride)
			return 0
		}
		if size = slices.Min(sizes); size != slices.Max(sizes) {
			e.doubt(name, "the name of the kubelet's disk does not say which of the machine's disks it is, so %s is the "+
				"smallest one's; %s", name, orOverride)
		}
		size = size * cmp.Or(storage.Percent, 100) / 100
	default:
		if len(disks.Volumes) > storage.Mounted {
			e.doubt(name, "%s is the root disk's, since nothing in sight puts the kubelet's directory on %.200s; if a "+
				"script or the image does, set %[1]s in spec.capacity.resources", name,
				strings.Join(slices.Sorted(maps.Keys(disks.Volumes)), " or "))
		}
		return 0
	}
	e.SetResource(name, rounded(name, float64(size)), v1alpha1.SourceInfrastructure)
	return size
}

// candidates returns the sizes of the disks that a device could be. Names such as /dev/nvme1n1 are given out in the
// order in which disks answer, so they could be any.
func (d *Disks) candidates(device string) (sizes []int64) {
	for name, size := range d.Volumes {
		if diskOf(name) == diskOf(device) {
			return []int64{size}
		}
		if !lettered.MatchString(device) {
			sizes = append(sizes, size)
		}
	}
	switch {
	case strings.HasPrefix(device, "/dev/md"), strings.HasPrefix(device, "/dev/mapper/"):
		// An array or a logical volume is as large as a script made it.
		return nil
	case d.Local > 0:
		sizes = append(sizes, d.LocalBytes)
		if strings.Contains(device, "$") {
			// A script that picks the device may have made one array of them all.
			sizes = append(sizes, d.Local*d.LocalBytes)
		}
	}
	return sizes
}
