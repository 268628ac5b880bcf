package bootstrap

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

const kubeletDirectory = "/var/lib/kubelet"

// host has the fields with which kubeadm's and EKS's configs prepare a machine.
type host struct {
	Files     []fileSpec `json:"files"`
	DiskSetup struct {
		Partitions []struct {
			Device     string `json:"device"`
			DiskLayout []struct {
				Percentage int64 `json:"percentage"`
			} `json:"diskLayout"`
		} `json:"partitions"`
		Filesystems []filesystem `json:"filesystems"`
	} `json:"diskSetup"`
	// Mounts are lines of fstab.
	Mounts [][]string `json:"mounts"`
}

type filesystem struct {
	Device    string `json:"device"`
	Label     string `json:"label"`
	Partition string `json:"partition"`
}

var (
	partitioned = regexp.MustCompile(`^(.*(?:sd|xvd|vd)[a-z]+|.*nvme\d+n\d+|.*lun\d+)(?:(?:p|\.|-part)?(\d+))?$`)
	rootDisk    = regexp.MustCompile(`^(?:/dev/)?(?:sd|xvd|vd)a$`)
)

// describeHost reads what the commands, the disks and the files that are not the kubelet's own do to a node.
func (h *host) describeHost(kubelet *capacity.Kubelet, scripts []script) {
	mounts := slices.DeleteFunc(slices.Clone(h.Mounts), func(mount []string) bool { return len(mount) < 2 })
	for _, one := range scripts {
		one.describe(kubelet)
		mounts = append(mounts, one.mounts()...)
		h.DiskSetup.Filesystems = append(h.DiskSetup.Filesystems, one.filesystems()...)
	}
	disks := sets.New[string]()
	for _, mount := range mounts {
		if !isDirectory(mount[0]) {
			disk, _ := h.disk(mount[0])
			disks.Insert(disk)
		}
	}
	kubelet.Storage.Mounted = disks.Delete("").Len()
	if source := sourceOf(cmp.Or(kubelet.RootDir, kubeletDirectory), mounts); source != "" {
		kubelet.Storage.Device, kubelet.Storage.Percent = h.disk(source)
	}
}

// isDirectory reports whether a mount's source is that of a bind mount or a link.
func isDirectory(source string) bool {
	return strings.HasPrefix(source, "/") && !strings.HasPrefix(source, "/dev/")
}

// sourceOf returns the source of the innermost mount that holds a directory, following bind mounts and links.
func sourceOf(directory string, mounts [][]string) string {
	at, target := -1, "/"
	for i, mount := range mounts {
		if point := path.Clean(mount[1]); point != "/" && len(point) >= len(target) && within(directory, point) {
			at, target = i, point
		}
	}
	if at < 0 {
		return ""
	}
	source := mounts[at][0]
	if !isDirectory(source) {
		return source
	}
	// Each mount is followed at most once, since a directory may be bound onto itself.
	return sourceOf(path.Join(source, strings.TrimPrefix(path.Clean(directory), target)),
		slices.Concat(mounts[:at], mounts[at+1:]))
}

// disk returns the disk behind a mount's source, and the share of it if that is not all. It returns no name for the
// root disk, nor for what is no disk.
func (h *host) disk(source string) (name string, percent int64) {
	label, partition := strings.TrimPrefix(strings.TrimPrefix(source, "LABEL="), "/dev/disk/by-label/"), ""
	for _, filesystem := range h.DiskSetup.Filesystems {
		if filesystem.Label == strings.Trim(label, `"'`) && filesystem.Device != "" {
			source, partition = filesystem.Device, filesystem.Partition
		}
	}
	if parts := partitioned.FindStringSubmatch(source); parts != nil {
		source, partition = parts[1], cmp.Or(parts[2], partition)
	}
	number, _ := strconv.Atoi(partition)
	// A root disk is never mounted whole. On machines whose root disk is not NVMe, nvme0n1 is the instance store.
	isRoot := rootDisk.MatchString(source) || path.Base(source) == "nvme0n1" && number > 0
	if isRoot || source == "tmpfs" || source == "none" || strings.Contains(source, ":/") {
		return "", 0
	}
	for _, table := range h.DiskSetup.Partitions {
		if index := max(number, 1) - 1; table.Device == source && index < len(table.DiskLayout) {
			percent = table.DiskLayout[index].Percentage
		}
	}
	return source, percent
}
