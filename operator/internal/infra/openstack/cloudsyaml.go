package openstack

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"net/url"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// cloudsFile is a clouds.yaml.
type cloudsFile struct {
	Clouds map[string]cloud `json:"clouds"`
}

// cloud has only the fields that CAPO goes by. gophercloud would also follow interface, and read the files that
// cacert, cert and key name.
type cloud struct {
	Auth         *clouds.AuthInfo `json:"auth"`
	RegionName   string           `json:"region_name"`
	EndpointType string           `json:"endpoint_type"`
	Verify       *bool            `json:"verify"`
}

// parseLogin reads a cloud as CAPO does, so that a Secret which works there works here.
func parseLogin(secret string, text, authority []byte, ref identityRef) (*login, error) {
	// The parsers' own errors are left out, because they can quote the credentials.
	invalid := problem.New(v1alpha1.ReasonInvalidCredentials,
		"Secret %s is missing, or its clouds.yaml has no usable cloud %q; mend it, or the cluster's identityRef", secret,
		ref.CloudName)
	var all cloudsFile
	if yaml.Unmarshal(text, &all) != nil || all.Clouds[ref.CloudName].Auth == nil {
		return nil, invalid
	}
	chosen := all.Clouds[ref.CloudName]
	if address, err := url.Parse(chosen.Auth.AuthURL); err != nil || address.Host == "" {
		return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
			"in the clouds.yaml of Secret %s, the auth_url of cloud %q is not a URL; mend it", secret, ref.CloudName)
	}
	settleScope(chosen.Auth)
	vetted, err := yaml.Marshal(cloudsFile{Clouds: map[string]cloud{ref.CloudName: chosen}})
	if err != nil {
		return nil, invalid
	}
	found := &login{digest: digest.Of(vetted, authority, ref.Region)}
	found.auth, found.endpoints, found.tls, err = clouds.Parse(clouds.WithCloudName(ref.CloudName),
		clouds.WithRegion(ref.Region), clouds.WithCloudsYAML(bytes.NewReader(vetted)),
		clouds.WithSecureYAML(strings.NewReader("clouds: {}")))
	if err != nil {
		return nil, invalid
	}
	if auth := &found.auth; auth.TokenID != "" {
		// A token stands for its user, and gophercloud refuses to send both.
		auth.Username, auth.UserID, auth.Password, auth.DomainID, auth.DomainName = "", "", "", "", ""
	}
	found.auth.AllowReauth = found.auth.TokenID == ""
	// For a cloud with a public CA, CAPO's own script writes a newline.
	if len(bytes.TrimSpace(authority)) > 0 {
		if found.tls.RootCAs = x509.NewCertPool(); !found.tls.RootCAs.AppendCertsFromPEM(authority) {
			return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
				"the key cacert of Secret %s holds no PEM certificate; mend it", secret)
		}
	}
	return found, nil
}

// settleScope lets a project beat any other scope, and puts the names that have no domain in the default one.
func settleScope(auth *clouds.AuthInfo) {
	if auth.ProjectID != "" || auth.ProjectName != "" {
		auth.SystemScope, auth.TrustID = "", ""
	}
	if auth.DomainID != "" || auth.DomainName != "" {
		return
	}
	if auth.Username != "" && auth.UserDomainName == "" {
		auth.UserDomainID = cmp.Or(auth.UserDomainID, auth.DefaultDomain)
	}
	if auth.ProjectDomainName == "" {
		auth.ProjectDomainID = cmp.Or(auth.ProjectDomainID, auth.DefaultDomain)
	}
}
