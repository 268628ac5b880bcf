package testbed

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Interceptor answers a request in an API server's place, or passes it to next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// APIFront is a proxy for an API server, with a token of its own, through which a test can see and disturb requests.
type APIFront struct {
	server *httptest.Server

	mu        sync.Mutex
	token     string
	intercept Interceptor
}

// Front starts one whose callers have the admin's rights.
func (s *APIServer) Front() (*APIFront, error) { return startAPIFront(s.Config) }

// OperatorFront starts one whose callers have the operator's.
func (s *APIServer) OperatorFront(ctx context.Context) (*APIFront, error) {
	config := rest.AnonymousClientConfig(s.Config)
	var err error
	if config.BearerToken, err = s.Token(ctx, OperatorNamespace, operatorAccount); err != nil {
		return nil, err
	}
	return startAPIFront(config)
}

func startAPIFront(config *rest.Config) (*APIFront, error) {
	target, targetErr := url.Parse(config.Host)
	transport, transportErr := rest.TransportFor(config)
	if err := errors.Join(targetErr, transportErr); err != nil {
		return nil, err
	}
	quiet := log.New(io.Discard, "", 0)
	proxy := &httputil.ReverseProxy{Transport: transport, ErrorLog: quiet, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Del("Authorization")
	}}
	f := &APIFront{token: "marker-token"}
	f.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		token, intercept := f.token, f.intercept
		f.mu.Unlock()
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
		case intercept != nil:
			intercept(w, r, proxy)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	f.server.EnableHTTP2, f.server.Config.ErrorLog = true, quiet
	f.server.StartTLS()
	return f, nil
}

// Intercept sets what every request meets. Nil removes it.
func (f *APIFront) Intercept(intercept Interceptor) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.intercept = intercept
}

// Hang takes each request and never answers.
func Hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

// Rotate revokes the token. Kubeconfig then has the new one.
func (f *APIFront) Rotate() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.token += "-rotated"
}

// Kubeconfig returns one for the front.
func (f *APIFront) Kubeconfig() ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.server.Certificate().Raw})
	return kubeconfigOf(f.server.URL, authority, &clientcmdapi.AuthInfo{Token: f.token})
}

// Close drops every connection, and refuses new ones.
func (f *APIFront) Close() { _ = f.server.Config.Close() }
