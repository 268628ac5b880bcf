// Package digest fingerprints data, so that a change can be seen without keeping the data.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Of returns a short fingerprint of the values' JSON. Stored digests depend on it, so it cannot change.
func Of(values ...any) string {
	encoded, err := json.Marshal(values)
	if err != nil {
		panic(fmt.Sprintf("digest of a value with no JSON form: %v", err))
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:10])
}
