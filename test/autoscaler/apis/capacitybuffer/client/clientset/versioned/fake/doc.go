// Package fake is empty. The core's own tests import it, so go mod tidy looks for it.
package fake
