package model

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	largestGroup = 20
	// Stale answers are this old. The handover period must be longer, since nothing else can tell them from fresh ones.
	staleness = handoverPeriod / 2
)

// weather is how the cloud answers.
type weather string

const (
	fair       weather = "fair"
	throttling weather = "throttling"
	omitting   weather = "omitting"
	stale      weather = "stale"
	slow       weather = "slow"
)

// bounds are an autoscaler's.
type bounds struct{ Min, Max int32 }

// group is the machines behind a pool.
type group struct {
	machines []machine
	// sizes has every size that the group has had, the newest last.
	sizes []sized
	// most is the most machines that it has had, running or not.
	most int32
	tags map[string]string
	// autoscaling is the cloud's own, and nil while that is off.
	autoscaling *bounds
	// initialNodeCount is GKE's record of the size that each zone was last given.
	initialNodeCount int32
	// omitted is set once an answer has left the group out.
	omitted bool
}

type sized struct {
	size  int32
	since time.Time
}

// description is a group in an answer.
type description struct {
	size     int32
	machines []machine
	tags     map[string]string
}

type modelCloud struct {
	// mu is for the poller, which reads from a goroutine of its own.
	mu      sync.Mutex
	weather weather
	groups  map[string]*group
}

func (c *modelCloud) with(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (g *group) sizeAt(moment time.Time) int32 {
	for _, past := range slices.Backward(g.sizes) {
		if !past.since.After(moment) {
			return past.size
		}
	}
	return g.sizes[0].size
}

func (c *modelCloud) size(name string) int32 { return count(c.groups[name].machines, machine.running) }

// describe answers as the weather allows. Only the size is ever stale: nothing could guard against an answer that hid
// a termination.
func (c *modelCloud) describe(name string) (*description, error) {
	found := c.groups[name]
	answer := &description{size: c.size(name), machines: found.machines, tags: maps.Clone(found.tags)}
	switch c.weather {
	case throttling:
		return nil, errInjected
	case omitting:
		answer, found.omitted = nil, true
	case stale:
		answer.size = found.sizeAt(time.Now().Add(-staleness))
	case fair, slow:
	}
	return answer, nil
}

func (c *modelCloud) latency() time.Duration {
	if c.weather == slow {
		return 3 * time.Second
	}
	return time.Millisecond
}

func count[T any](items []T, matches func(T) bool) (n int32) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
