package bootstrap

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const fstabPath = "/etc/fstab"

var (
	unquoted   = strings.NewReplacer(`"`, "", "'", "", `\t`, " ")
	fstabEntry = regexp.MustCompile(
		`^(?:(?:echo|printf)\s+(?:-\w+\s+)*)?(.+?)\s+(/\S*)\s+(?:ext[34]|xfs|btrfs|auto|none)\s`)
	// commandEnd matches a pipe, a redirection or a comment.
	commandEnd = regexp.MustCompile(`\s*(?:\||>|\s[\d&]>|\s#).*`)
)

// mounts returns the source and the target of each mount or ln command, entry of fstab, and systemd mount unit.
func (s *script) mounts() (mounts [][]string) {
	var what, where string
	for _, line := range s.lines {
		line = unquoted.Replace(line)
		switch key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) {
		case "What":
			what = strings.TrimSpace(value)
		case "Where":
			where = strings.TrimSpace(value)
		}
		switch program, args := command(line); {
		case what != "" && where != "":
			mounts, what, where = append(mounts, []string{what, where}), "", ""
		case program == "mount", program == "ln":
			paths := slices.DeleteFunc(args, func(arg string) bool { return !isPath(arg) })
			// With one path, mount takes the rest from fstab.
			if len(paths) >= 2 && strings.HasPrefix(paths[len(paths)-1], "/") {
				mounts = append(mounts, paths[len(paths)-2:])
			}
		case s.fstab:
			if entry := fstabEntry.FindStringSubmatch(line); entry != nil {
				mounts = append(mounts, entry[1:])
			}
		}
	}
	return mounts
}

// filesystems returns those that the script makes with a label.
func (s *script) filesystems() (made []filesystem) {
	for _, line := range s.lines {
		program, args := command(unquoted.Replace(line))
		label := slices.Index(args, "-L") + 1
		device := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "/dev/") })
		if strings.HasPrefix(program, "mkfs") && label > 0 && label < len(args) && device >= 0 {
			made = append(made, filesystem{Device: args[device], Label: args[label]})
		}
	}
	return made
}

func command(line string) (program string, args []string) {
	words := strings.Fields(commandEnd.ReplaceAllString(line, ""))
	if len(words) == 0 {
		return "", nil
	}
	return path.Base(words[0]), words[1:]
}

// isPath tells a device or a directory from a command's options and their values.
func isPath(arg string) bool {
	return slices.ContainsFunc([]string{"/", "$", "LABEL=", "UUID=", "PARTLABEL=", "PARTUUID="},
		func(start string) bool { return strings.HasPrefix(arg, start) }) || strings.Contains(arg, ":/")
}
