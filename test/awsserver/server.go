// Package awsserver is a stand-in for the few AWS calls that the operator makes. It counts them, and unlike moto it is
// fast enough for thousands of groups.
package awsserver

import (
	"bytes"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync"
)

// Server is one account in one region, in which every group that is asked for exists.
type Server struct {
	*httptest.Server

	mu     sync.Mutex
	groups map[string]*group
	calls  map[string]int
}

type group struct {
	size int32
	tags map[string]string
}

// InitialSize is the size of every group until it is resized.
const InitialSize = 2

// Start starts a server on loopback.
func Start() *Server {
	s := &Server{groups: map[string]*group{}, calls: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

func (s *Server) group(name string) *group {
	if s.groups[name] == nil {
		s.groups[name] = &group{size: InitialSize, tags: map[string]string{}}
	}
	return s.groups[name]
}

// Size returns a group's desired size.
func (s *Server) Size(name string) int32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.group(name).size
}

// Resize sets it.
func (s *Server) Resize(name string, size int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.group(name).size = size
}

// Calls returns how often any of these actions has been called.
func (s *Server) Calls(actions ...string) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, action := range actions {
		count += s.calls[action]
	}
	return count
}

// Reads and Writes are all the actions that the server knows.
var (
	Reads = []string{
		"DescribeAutoScalingGroups", "DescribeNodegroup", "DescribeLaunchTemplateVersions", "DescribeImages",
		"DescribeInstanceTypes",
	}
	Writes = []string{"CreateOrUpdateTags", "DeleteTags"}
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	action := r.FormValue("Action")
	if strings.Contains(r.URL.Path, "/node-groups/") {
		action = "DescribeNodegroup"
	}
	var answer bytes.Buffer
	s.mu.Lock()
	s.calls[action]++
	known := s.answer(&answer, action, r)
	s.mu.Unlock()
	if !known {
		http.Error(w, "this stand-in does not serve "+r.Method+" "+r.Host+" "+action, http.StatusForbidden)
		return
	}
	_, _ = answer.WriteTo(w)
}

func (s *Server) answer(to *bytes.Buffer, action string, r *http.Request) (known bool) {
	body := ""
	switch action {
	case "DescribeNodegroup":
		name := path.Base(r.URL.Path)
		fmt.Fprintf(to,
			`{"nodegroup": {"scalingConfig": {"desiredSize": %d}, "resources": {"autoScalingGroups": [{"name": %q}]}}}`,
			s.group(name).size, name)
		return true
	case "DescribeAutoScalingGroups":
		body = "<DescribeAutoScalingGroupsResult><AutoScalingGroups>" + s.describe(r.Form) +
			"</AutoScalingGroups></DescribeAutoScalingGroupsResult>"
	case "CreateOrUpdateTags", "DeleteTags":
		for i := 1; r.Form.Has(fmt.Sprintf("Tags.member.%d.Key", i)); i++ {
			field := func(name string) string { return r.Form.Get(fmt.Sprintf("Tags.member.%d.%s", i, name)) }
			tags := s.group(field("ResourceId")).tags
			if tags[field("Key")] = field("Value"); action == "DeleteTags" {
				delete(tags, field("Key"))
			}
		}
	case "DescribeLaunchTemplateVersions":
		body = "<launchTemplateVersionSet><item><launchTemplateData><imageId>ami-1</imageId>" +
			"<instanceType>m5.large</instanceType>" +
			"</launchTemplateData></item></launchTemplateVersionSet>"
	case "DescribeImages":
		body = "<imagesSet><item><architecture>x86_64</architecture></item></imagesSet>"
	case "DescribeInstanceTypes":
		body = "<instanceTypeSet><item><vCpuInfo><defaultVCpus>2</defaultVCpus></vCpuInfo><memoryInfo>" +
			"<sizeInMiB>8192</sizeInMiB></memoryInfo></item></instanceTypeSet>"
	default:
		return false
	}
	fmt.Fprintf(to, "<%[1]sResponse>%s</%[1]sResponse>", action, body)
	return true
}

func (s *Server) describe(form url.Values) string {
	var members strings.Builder
	for key, names := range form {
		if !strings.HasPrefix(key, "AutoScalingGroupNames.") {
			continue
		}
		name := names[0]
		found := s.group(name)
		fmt.Fprintf(&members,
			"<member><AutoScalingGroupName>%[1]s</AutoScalingGroupName>"+
				"<AutoScalingGroupARN>arn:aws:autoscaling:::%[1]s</AutoScalingGroupARN>"+
				"<MinSize>0</MinSize><MaxSize>10</MaxSize><DesiredCapacity>%d</DesiredCapacity><AvailabilityZones>"+
				"<member>us-east-1a</member></AvailabilityZones>"+
				"<LaunchTemplate><LaunchTemplateId>lt-%[1]s</LaunchTemplateId></LaunchTemplate><Instances>", name, found.size)
		for i := range found.size {
			fmt.Fprintf(&members, "<member><InstanceId>i-%s-%d</InstanceId><LifecycleState>InService</LifecycleState></member>",
				name, i)
		}
		members.WriteString("</Instances><Tags>")
		for key, value := range found.tags {
			fmt.Fprintf(&members, "<member><Key>%s</Key><Value>%s</Value></member>", html.EscapeString(key),
				html.EscapeString(value))
		}
		members.WriteString("</Tags></member>")
	}
	return members.String()
}
