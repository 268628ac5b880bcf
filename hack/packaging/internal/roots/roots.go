// Package roots gives the image its CA certificates: Mozilla's, as the Go project keeps them.
package roots

import (
	"encoding/pem"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// PEM leaves out the roots that are trusted only in part, since a PEM file cannot say so.
func PEM() []byte {
	var file []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			file = append(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return file
}
