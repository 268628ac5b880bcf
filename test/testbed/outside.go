package testbed

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/client-go/util/cert"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
)

// intercepted are the hosts that are served locally to programs that have no endpoint setting for them.
var intercepted = append([]string{"autoscaling." + Region + ".amazonaws.com", "ec2." + Region + ".amazonaws.com"},
	azureserver.Hosts...)

// outside is the proxy that every process is given for all hosts but loopback. Nothing gets past it.
type outside struct {
	*httptest.Server
	// tunnel is a second proxy, which takes the intercepted hosts to a local server that ends TLS for the stand-ins.
	tunnel, terminator *httptest.Server
	certificate        string
	azure              *azureserver.Server

	mu      sync.Mutex
	refused []string
}

func startOutside(dir, moto string) (*outside, error) {
	certificate, key, err := cert.GenerateSelfSignedCertKey(intercepted[0], nil, intercepted)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, err
	}
	o := &outside{certificate: filepath.Join(dir, "aws.crt"), azure: azureserver.New()}
	routes := http.NewServeMux()
	routes.Handle("/", proxyTo(moto))
	for _, host := range azureserver.Hosts {
		routes.Handle(host+"/", o.azure)
	}
	o.terminator = httptest.NewUnstartedServer(routes)
	o.terminator.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	o.terminator.StartTLS()
	o.Server, o.tunnel = httptest.NewServer(http.HandlerFunc(o.refuse)), httptest.NewServer(http.HandlerFunc(o.connect))
	return o, os.WriteFile(o.certificate, certificate, 0o600)
}

func (o *outside) Close() {
	for _, server := range []*httptest.Server{o.Server, o.tunnel, o.terminator} {
		server.Close()
	}
}

func (o *outside) interception() []string {
	return []string{"HTTPS_PROXY=" + o.tunnel.URL, "AWS_CA_BUNDLE=" + o.certificate, "SSL_CERT_FILE=" + o.certificate}
}

// Proxy returns the URL of a proxy on loopback that ends TLS for AWS's hosts, and the certificate that it shows.
func (a *AWS) Proxy() (url string, certificate []byte, err error) {
	certificate, err = os.ReadFile(a.outside.certificate)
	return a.outside.tunnel.URL, certificate, err
}

func (o *outside) refuse(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.refused = append(o.refused, r.Host)
	http.Error(w, "the test bed stays on loopback", http.StatusForbidden)
}

func (o *outside) connect(w http.ResponseWriter, r *http.Request) {
	if host, _, _ := net.SplitHostPort(r.Host); r.Method != http.MethodConnect || !slices.Contains(intercepted, host) {
		o.refuse(w, r)
		return
	}
	server, err := net.Dial("tcp", o.terminator.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = server.Close() }()
	caller, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = caller.Close() }()
	_, _ = io.WriteString(caller, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(caller, server) }()
	_, _ = io.Copy(server, caller)
}

func (o *outside) strays() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.refused)
}
