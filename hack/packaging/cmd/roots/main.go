// The roots command prints the image's CA certificates. It lets the Dockerfile have them without building the packager.
package main

import (
	"log"
	"os"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/roots"
)

func main() {
	if _, err := os.Stdout.Write(roots.PEM()); err != nil {
		log.Fatal(err)
	}
}
