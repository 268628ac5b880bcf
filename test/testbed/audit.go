package testbed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: None, users: ["system:apiserver"]}
- {level: Metadata, verbs: [create, update, patch, delete, deletecollection]}
- {level: None}
`

func (s *APIServer) auditLog() string { return filepath.Join(s.dir, "audit.log") }

// OperatorWrites lists every write that the operator has tried, from the server's own audit log.
func (s *APIServer) OperatorWrites() ([]string, error) {
	return s.operatorWrites(func(int) bool { return true })
}

// AcceptedOperatorWrites leaves out those that the server refused.
func (s *APIServer) AcceptedOperatorWrites() ([]string, error) {
	return s.operatorWrites(func(code int) bool { return code < http.StatusMultipleChoices })
}

func (s *APIServer) operatorWrites(answered func(code int) bool) ([]string, error) {
	log, err := os.ReadFile(s.auditLog())
	if err != nil {
		return nil, err
	}
	var writes []string
	// The last line may be half written.
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		if !bytes.Contains(line, []byte(`"userAgent":"scalerbinding`)) {
			continue
		}
		var event struct {
			Verb, RequestURI string
			ResponseStatus   struct{ Code int }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("reading the audit log: %w", err)
		}
		if path, _, _ := strings.Cut(event.RequestURI, "?"); answered(event.ResponseStatus.Code) {
			writes = append(writes, event.Verb+" "+path)
		}
	}
	return writes, nil
}
