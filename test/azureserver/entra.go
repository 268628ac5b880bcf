package azureserver

import (
	"fmt"
	"net/http"
	"strings"
)

// Secret is the only client secret that signs in.
const Secret = "marker-azure-secret"

// signIn plays Entra ID, which has the one tenant "tenant", and the managed identity endpoint. The only ServiceAccount
// token that it takes is "federated". Its own token says who signed in, and how.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	tenant, assertion := "https://"+r.Host+"/tenant", r.FormValue("client_assertion")
	refuse := func(status int, kind string, code int) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"error": %q, "error_description": "AADSTS%d: request %p", "error_codes": [%[2]d]}`,
			kind, code, r)
	}
	grant := func(how, audience string) {
		token := r.FormValue("client_id") + "-by-" + how
		s.tokens["Bearer "+token] = strings.Contains(audience, "https://management.")
		_, _ = fmt.Fprintf(w, `{"access_token": %q, "expires_in": 3600, "token_type": "Bearer"}`, token)
	}
	switch {
	case r.Header.Get("Metadata") == "true":
		grant("managed", r.FormValue("resource"))
	case strings.HasSuffix(r.URL.Path, "/discovery/instance"):
		_, _ = fmt.Fprintf(w, `{"tenant_discovery_endpoint": "%s/v2.0/.well-known/openid-configuration", "metadata": []}`,
			tenant)
	case !strings.HasPrefix(r.URL.Path, "/tenant/"):
		refuse(http.StatusBadRequest, "invalid_tenant", 90002)
	case strings.HasSuffix(r.URL.Path, "/openid-configuration"):
		_, _ = fmt.Fprintf(w,
			`{"token_endpoint": "%[1]s/oauth2/v2.0/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`,
			tenant)
	case r.PostFormValue("grant_type") != "client_credentials" || r.FormValue("client_id") == "":
		refuse(http.StatusBadRequest, "invalid_request", 900144)
	case assertion == "federated":
		grant("federated", r.FormValue("scope"))
	case strings.Count(assertion, ".") == 2:
		// Its signature is not checked.
		grant("certificate", r.FormValue("scope"))
	case assertion != "":
		refuse(http.StatusUnauthorized, "invalid_client", 700213)
	case r.FormValue("client_secret") == Secret:
		grant("secret", r.FormValue("scope"))
	default:
		refuse(http.StatusUnauthorized, "invalid_client", 7000215)
	}
}
