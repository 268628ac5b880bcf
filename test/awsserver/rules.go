package awsserver

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"
)

// These limits are those of AWS's published API.
const (
	defaultRecords, mostRecords              = 50, 100
	mostTags, longestTagKey, longestTagValue = 50, 128, 256
	shortestSession, longestSession          = 900, 43200
)

var (
	credential = regexp.MustCompile(`Credential=([^,]*)`)
	roleFields = []struct {
		name, shown string
		required    bool
		longest     int
		pattern     *regexp.Regexp
	}{
		{"RoleArn", "roleArn", true, 2048, regexp.MustCompile(`^.{20,}$`)},
		{"RoleSessionName", "roleSessionName", true, 64, regexp.MustCompile(`^[\w+=,.@-]{2,}$`)},
		{"ExternalId", "externalId", false, 1224, regexp.MustCompile(`^[\w+=,.@:/-]{2,}$`)},
	}
)

// Refusal is an error that AWS answers with. Its code and status are AWS's, and its message quotes what AWS's would.
type Refusal struct {
	Status        int
	Code, Message string
}

func invalid(format string, args ...any) *Refusal {
	return &Refusal{http.StatusBadRequest, "ValidationError", fmt.Sprintf(format, args...)}
}

// Write answers in the form of EKS, whose calls have no action, or else in that of the other services.
func (r *Refusal) Write(w http.ResponseWriter, action string) {
	if action == "" {
		w.Header().Set("X-Amzn-Errortype", r.Code)
		w.WriteHeader(r.Status)
		_ = json.NewEncoder(w).Encode(map[string]string{"message": r.Message})
		return
	}
	w.WriteHeader(r.Status)
	cause := fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", r.Code, html.EscapeString(r.Message))
	// EC2 nests the error one level deeper than the other services. Each has a request id of its own.
	_, _ = fmt.Fprintf(w, "<ErrorResponse>%[1]s<Errors>%[1]s</Errors><RequestId>%p</RequestId></ErrorResponse>", cause, r)
}

// Group is what the rules need to know of an Auto Scaling group.
type Group struct {
	Min, Max int32
	Tags     map[string]string
}

// Check says why AWS would refuse a request, if it would. Find returns nil for a group that does not exist.
func Check(r *http.Request, body []byte, find func(name string) *Group) *Refusal {
	form, _ := url.ParseQuery(string(body))
	action := form.Get("Action")
	if refusal := checkSignature(r.Header.Get("Authorization")); refusal != nil && action != "AssumeRoleWithWebIdentity" {
		return refusal
	}
	switch action {
	case "DescribeAutoScalingGroups":
		return checkRecords(form)
	case "CreateOrUpdateTags", "DeleteTags":
		return checkTags(form, find)
	case "SetDesiredCapacity", "CreateAutoScalingGroup", "UpdateAutoScalingGroup":
		return checkSize(form, find)
	case "AssumeRole":
		return checkRole(form)
	}
	if r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/node-groups") {
		return checkScaling(body)
	}
	return nil
}

func checkSignature(header string) *Refusal {
	switch found := credential.FindStringSubmatch(header); {
	case found == nil:
		return &Refusal{http.StatusForbidden, "MissingAuthenticationToken", "the request is not signed"}
	case strings.Count(found[1], "/") != 4:
		return &Refusal{http.StatusBadRequest, "IncompleteSignature", "a credential has five parts, got '" + found[1] + "'"}
	}
	return nil
}

func number(form url.Values, name string, fallback int) int {
	if value, err := strconv.Atoi(form.Get(name)); err == nil {
		return value
	}
	return fallback
}

func groupNames(form url.Values) (names []string) {
	for i := 1; form.Has(fmt.Sprint("AutoScalingGroupNames.member.", i)); i++ {
		names = append(names, form.Get(fmt.Sprint("AutoScalingGroupNames.member.", i)))
	}
	return names
}

func checkRecords(form url.Values) *Refusal {
	switch records := number(form, "MaxRecords", defaultRecords); {
	case records < 1 || records > mostRecords:
		return invalid("MaxRecords must be from 1 to %d", mostRecords)
	case len(groupNames(form)) > records:
		return invalid("more than %d group names", records)
	}
	return nil
}

type tag struct {
	group, key, value string
	complete          bool
}

func tagsIn(form url.Values) (tags []tag) {
	for i := 1; form.Has(fmt.Sprintf("Tags.member.%d.Key", i)); i++ {
		field := func(name string) string { return form.Get(fmt.Sprintf("Tags.member.%d.%s", i, name)) }
		tags = append(tags, tag{
			group: field("ResourceId"), key: field("Key"), value: field("Value"),
			complete: field("Key") != "" && field("ResourceId") != "" && field("ResourceType") == "auto-scaling-group" &&
				(field("PropagateAtLaunch") != "" || form.Get("Action") == "DeleteTags"),
		})
	}
	return tags
}

func checkTags(form url.Values, find func(string) *Group) *Refusal {
	keys := map[string]sets.Set[string]{}
	for _, tag := range tagsIn(form) {
		switch {
		case !tag.complete:
			return invalid("tag %s is incomplete", tag.key)
		case utf8.RuneCountInString(tag.key) > longestTagKey || utf8.RuneCountInString(tag.value) > longestTagValue:
			return invalid("tag %s is too long", tag.key)
		case strings.HasPrefix(tag.key, "aws:"):
			return invalid("tag %s has a reserved prefix", tag.key)
		}
		if keys[tag.group] == nil {
			group := find(tag.group)
			if group == nil {
				return invalid("there is no group %s", tag.group)
			}
			keys[tag.group] = sets.KeySet(group.Tags)
		}
		if form.Get("Action") == "CreateOrUpdateTags" && keys[tag.group].Insert(tag.key).Len() > mostTags {
			return &Refusal{http.StatusBadRequest, "LimitExceeded", fmt.Sprintf("a group has at most %d tags", mostTags)}
		}
	}
	return nil
}

func checkSize(form url.Values, find func(string) *Group) *Refusal {
	if !form.Has("DesiredCapacity") {
		return nil
	}
	name, group := form.Get("AutoScalingGroupName"), &Group{}
	if !form.Has("MinSize") || !form.Has("MaxSize") {
		if group = find(name); group == nil {
			return invalid("there is no group %s", name)
		}
	}
	least, most := number(form, "MinSize", int(group.Min)), number(form, "MaxSize", int(group.Max))
	if size := number(form, "DesiredCapacity", 0); size < least || size > most {
		return invalid("a desired capacity of %d is outside the limits of %d and %d", size, least, most)
	}
	return nil
}

func checkRole(form url.Values) *Refusal {
	for _, field := range roleFields {
		value := form.Get(field.name)
		if (field.required || form.Has(field.name)) && (len(value) > field.longest || !field.pattern.MatchString(value)) {
			return invalid("Value '%s' at '%s' is not valid", value, field.shown)
		}
	}
	if seconds := number(form, "DurationSeconds", shortestSession); seconds < shortestSession || seconds > longestSession {
		return invalid("Value '%d' at 'durationSeconds' is not valid", seconds)
	}
	return nil
}

// checkScaling judges a node group's size only by the limits that come with it.
func checkScaling(body []byte) *Refusal {
	var request struct {
		ScalingConfig struct{ MinSize, MaxSize, DesiredSize *int32 }
	}
	refusal := &Refusal{Status: http.StatusBadRequest, Code: "InvalidParameterException"}
	err := json.Unmarshal(body, &request)
	switch scaling := request.ScalingConfig; {
	case err != nil:
		refusal.Message = "the request is not JSON"
	case scaling.MaxSize != nil && *scaling.MaxSize < 1:
		refusal.Message = "maxSize is under 1"
	case scaling.DesiredSize != nil && scaling.MinSize != nil && *scaling.DesiredSize < *scaling.MinSize:
		refusal.Message = "desiredSize is under minSize"
	case scaling.DesiredSize != nil && scaling.MaxSize != nil && *scaling.DesiredSize > *scaling.MaxSize:
		refusal.Message = "desiredSize is over maxSize"
	default:
		return nil
	}
	return refusal
}
