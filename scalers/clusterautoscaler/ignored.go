package clusterautoscaler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	defaultExpander    = "least-waste"
	leastNodesExpander = "least-nodes"
)

var flagsByName = func() map[string]*flagFacts {
	all := map[string]*flagFacts{}
	for i := range flagTable {
		for name := range strings.FieldsSeq(flagTable[i].names) {
			all[name] = &flagTable[i]
		}
	}
	return all
}()

// judge says what is wrong with an argument, if anything, and whether the program would exit for it. It never repeats
// the value, which may be a secret.
func (b build) judge(arg string) (fault string, exits bool) {
	name, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
	facts := flagsByName[name]
	switch on, err := strconv.ParseBool(value); {
	case b.guessed || b.minor < oldestMinor || facts == nil && !b.known:
		return "", false
	case facts == nil:
		return fmt.Sprintf("has no flag --%.80s (check its spelling)", name), true
	case !facts.accepted.covers(b.version):
		fault, exits = fmt.Sprintf("has no flag --%s (versions: %s)", name, facts.accepted), true
	case facts.alwaysTrue != nil && facts.alwaysTrue.covers(b.version) && err == nil && !on:
		fault, exits = "cannot turn off --"+name, true
	case facts.ignored != nil && facts.ignored.covers(b.version):
		fault = "ignores --" + name
	}
	if fault != "" && facts.successor != "" {
		fault += " but has --" + facts.successor
	}
	return fault, exits
}

func (b build) hasExpander(name string) bool { return name != leastNodesExpander || b.has(leastNodes) }

// CheckArgs returns an error if the cluster-autoscaler in an image is known to exit when it is given these arguments.
func CheckArgs(image string, args []string) error {
	running := buildIn(image, 0)
	for _, arg := range args {
		if fault, exits := running.judge(arg); exits {
			return fmt.Errorf("cluster-autoscaler %s %s", running, fault)
		}
		if list, found := strings.CutPrefix(arg, "--expander="); found && !running.guessed &&
			slices.ContainsFunc(strings.Split(list, ","), func(name string) bool { return !running.hasExpander(name) }) {
			return fmt.Errorf("cluster-autoscaler %s lacks an expander of %s", running, list)
		}
	}
	return nil
}

// ignoredInProfile names the profile's settings that have no effect. Rendering leaves out those that would end the
// program, so that an upgrade of the cluster does not stop its scaling.
func ignoredInProfile(running build, profile *v1alpha1.ClusterAutoscalerProfile) (lines []string) {
	if !running.hasExpander(string(profile.Expander)) {
		lines = append(lines, fmt.Sprintf("cluster-autoscaler %s has no expander %s, so it runs with %s; "+
			"change the ScalerProfile's clusterAutoscaler.expander, or its image to %s or later",
			running, profile.Expander, defaultExpander, features[leastNodes].from))
	}
	for _, arg := range profile.ExtraArgs {
		fault, exits := running.judge(arg)
		if exits {
			fault += ", so it runs without that argument"
		}
		line := fmt.Sprintf("cluster-autoscaler %s %s; take it out of the ScalerProfile's clusterAutoscaler.extraArgs",
			running, fault)
		if fault != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// ignoredOptions adds those of a pool's binding to those of the profile.
func ignoredOptions(running build, pool *scalers.Pool, inProfile []string) *problem.Problem {
	var lines []string
	if len(pool.OptionFields) > 0 && pool.Group.Cloud == scalers.ClusterAPI && !running.has(annotatedOptions) {
		lines = append(lines, fmt.Sprintf("cluster-autoscaler %s ignores %s of spec.clusterAutoscaler in ClusterAPI mode; "+
			"use the ScalerProfile's settings for all pools, or run %s or later",
			running, strings.Join(pool.OptionFields, ", "), features[annotatedOptions].from))
	}
	if lines = append(lines, inProfile...); len(lines) == 0 {
		return nil
	}
	return problem.New(v1alpha1.ReasonOptionIgnored, "%s", strings.Join(lines, "\n"))
}
