package clusterautoscaler

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const repository = "registry.k8s.io/autoscaling/cluster-autoscaler"

// version is a release of cluster-autoscaler, all of which begin with 1.
type version struct{ minor, patch uint }

func (v version) String() string { return fmt.Sprintf("1.%d.%d", v.minor, v.patch) }

func (v version) compare(other version) int {
	return cmp.Or(cmp.Compare(v.minor, other.minor), cmp.Compare(v.patch, other.patch))
}

func (v version) has(what feature) bool { return features[what].covers(v) }

func parseVersion(text string) (v version, ok bool) {
	_, err := fmt.Sscanf(text, "1.%d.%d", &v.minor, &v.patch)
	return v, err == nil
}

// span is a range of releases that leaves out until. An end that is zero is open.
type span struct {
	from, until version
	// backports are the first patches of older minors that belong to it.
	backports []version
}

func since(minor, patch uint) span { return span{from: version{minor, patch}} }
func before(minor uint) span       { return span{until: version{minor, 0}} }

func (s span) covers(v version) bool {
	return v.compare(s.from) >= 0 && (s.until == version{} || v.compare(s.until) < 0) ||
		slices.ContainsFunc(s.backports, func(first version) bool { return v.minor == first.minor && v.patch >= first.patch })
}

func (s span) String() string {
	var ends []string
	if s.from != (version{}) {
		ends = append(ends, "from "+s.from.String())
	}
	if s.until != (version{}) {
		ends = append(ends, "before "+s.until.String())
	}
	for _, first := range s.backports {
		ends = append(ends, fmt.Sprintf("1.%d from %s", first.minor, first))
	}
	return cmp.Or(strings.Join(ends, ", "), "all")
}

// build is what an image's name tells of the program in it.
type build struct {
	version
	// guessed is set when its version is only taken to be the default's.
	guessed bool
	// known is set for a release that the table was read from. Any other may have flags of its own.
	known bool
}

var versionTag = regexp.MustCompile(`:v?(1\.\d\d\.\d+)[^/]*$`)

// buildIn goes by an image's tag, and takes one that says nothing for the minor's default.
func buildIn(image string, minor uint) build {
	found := build{version: version{minor, patches[minor]}, guessed: true}
	if tag := versionTag.FindStringSubmatch(image); tag != nil {
		if tagged, ok := parseVersion(tag[1]); ok {
			found = build{version: tagged}
		}
	}
	newest, listed := patches[found.minor]
	found.known = listed && found.patch <= newest &&
		(strings.HasPrefix(image, repository+":") || strings.HasPrefix(image, repository+"@"))
	return found
}

// buildOf leaves out the registry mirror, which serves the same program.
func buildOf(release *scalers.Release) build {
	override := release.Profile.ClusterAutoscaler.Image
	found := buildIn(release.Images.Resolve(imageFor(release.Minor), override, ""), release.Minor)
	// OLM pins the default images by digest.
	found.guessed = found.guessed && override != ""
	return found
}

// Version implements scalers.Versioned.
func (Scaler) Version(release *scalers.Release) string {
	if found := buildOf(release); found.minor != 0 {
		return found.String()
	}
	return ""
}

// imageFor matches the cluster's minor, because the autoscaler embeds that version's scheduler.
func imageFor(minor uint) scalers.Image {
	return scalers.Image{
		Variable:  fmt.Sprintf("%sCLUSTER_AUTOSCALER_1_%d", scalers.RelatedImagePrefix, minor),
		Reference: fmt.Sprintf("%s:v%s", repository, version{minor, patches[minor]}),
	}
}

func defaultImage(minor uint, override string) (scalers.Image, error) {
	if minor < oldestMinor && !scalers.Pinned(override) {
		return scalers.Image{}, problem.New(v1alpha1.ReasonUnsupportedVersion,
			"the workload cluster runs Kubernetes 1.%d, and the oldest supported is 1.%d; upgrade it, "+
				"or set a tagged clusterAutoscaler.image in the ScalerProfile",
			minor, oldestMinor)
	}
	return imageFor(minor), nil
}
