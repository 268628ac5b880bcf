package azureserver

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"unicode/utf8"

	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

// updateTags applies all of a patch or none of it.
func (s *Server) updateTags(
	_ context.Context, scope string, patch armresources.TagsPatchResource,
	_ *armresources.TagsClientBeginUpdateAtScopeOptions,
) (
	answer azfake.PollerResponder[armresources.TagsClientUpdateAtScopeResponse], failure azfake.ErrorResponder,
) {
	set := s.find("/" + scope)
	if set == nil || *patch.Operation == armresources.TagsPatchOperationReplace {
		failure.SetResponseError(http.StatusNotFound, "ResourceNotFound")
		return answer, failure
	}
	tags := maps.Clone(set.Tags)
	if code := applyTags(tags, patch); code != "" {
		failure.SetResponseError(http.StatusBadRequest, code)
		return answer, failure
	}
	set.Tags = tags
	answer.SetTerminalResponse(http.StatusOK, armresources.TagsClientUpdateAtScopeResponse{}, nil)
	return answer, failure
}

// applyTags returns the code of a refusal, if there is one. Names that differ only in case are one tag.
func applyTags(tags map[string]string, patch armresources.TagsPatchResource) string {
	for key, value := range patch.Properties.Tags {
		for existing := range tags {
			if strings.EqualFold(existing, key) {
				key = existing
			}
		}
		switch {
		case strings.ContainsAny(key, `<>%&\?/`):
			return "InvalidTagNameCharacters"
		case utf8.RuneCountInString(key) > 512:
			return "InvalidTagNameLength"
		case utf8.RuneCountInString(*value) > 256:
			return "InvalidTagValueLength"
		case *patch.Operation == armresources.TagsPatchOperationMerge:
			tags[key] = *value
		case tags[key] == *value:
			delete(tags, key)
		}
	}
	if len(tags) > 50 {
		return "InvalidTag"
	}
	return ""
}
