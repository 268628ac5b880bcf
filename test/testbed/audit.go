package testbed

import (
	"bytes"
	"encoding/json"
	"fmt"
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
		var event struct{ Verb, RequestURI string }
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("reading the audit log: %w", err)
		}
		path, _, _ := strings.Cut(event.RequestURI, "?")
		writes = append(writes, event.Verb+" "+path)
	}
	return writes, nil
}
