package image

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "Image") }

// program writes the headers of an executable with one segment, which saves compiling Go's runtime for each
// architecture.
func program(machine elf.Machine, segment elf.ProgType) string {
	GinkgoHelper()
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: 1,
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	content := suite.Must(binary.Append(nil, binary.LittleEndian, header))
	content = suite.Must(binary.Append(content, binary.LittleEndian, elf.Prog64{Type: uint32(segment)}))
	path := filepath.Join(GinkgoT().TempDir(), "manager")
	Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
	return path
}

func archiveOf(binaries ...string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "dist", "image.tar")
	Expect(WriteArchive(path, "1.2.3", suite.Must(Index("1.2.3", binaries...)))).To(Succeed())
	return path
}

type entry struct {
	Mode    int64
	Content []byte
}

func entriesOf(image v1.Image) map[string]entry {
	GinkgoHelper()
	entries := map[string]entry{}
	for files := tar.NewReader(mutate.Extract(image)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		Expect(err).NotTo(HaveOccurred())
		entries[filepath.Clean(header.Name)] = entry{header.Mode, suite.Must(io.ReadAll(files))}
	}
}

var _ = Describe("The archive", func() {
	It("holds, for each architecture, a non-root image with the manager and certificates, as the Dockerfile does", func() {
		binaries := map[string]string{
			"amd64": program(elf.EM_X86_64, elf.PT_LOAD), "arm64": program(elf.EM_AARCH64, elf.PT_LOAD),
		}
		dir := GinkgoT().TempDir()
		Expect(exec.Command("tar", "-xf", archiveOf(binaries["amd64"], binaries["arm64"]), "-C", dir).CombinedOutput()).
			To(BeEmpty())
		top := suite.Must(layout.ImageIndexFromPath(dir))
		Expect(validate.Index(top)).To(Succeed())
		tagged := suite.Must(top.IndexManifest()).Manifests
		Expect(tagged).To(ConsistOf(HaveField("Annotations", HaveKeyWithValue("org.opencontainers.image.ref.name", "1.2.3"))))
		index := suite.Must(top.ImageIndex(tagged[0].Digest))
		images := suite.Must(index.IndexManifest()).Manifests
		Expect(images).
			To(ConsistOf(HaveField("Platform.String()", "linux/amd64"), HaveField("Platform.String()", "linux/arm64")))

		dockerfile := strings.ReplaceAll(string(suite.Must(os.ReadFile(suite.Root("Dockerfile")))), "$VERSION", "1.2.3")
		for _, described := range images {
			image := suite.Must(index.Image(described.Digest))
			config := suite.Must(image.ConfigFile())
			Expect(config.Architecture).To(Equal(described.Platform.Architecture))
			Expect(config.Config).To(And(HaveField("User", "65532:65532"), HaveField("Entrypoint", ConsistOf("/manager")),
				HaveField("Labels", Not(BeEmpty()))))
			Expect(dockerfile).To(HaveSuffix("USER %s\nENTRYPOINT %q\n", config.Config.User, config.Config.Entrypoint))
			for key, value := range config.Config.Labels {
				Expect(dockerfile).To(ContainSubstring("LABEL %s=%s\n", key, value))
			}

			entries := entriesOf(image)
			Expect(entries["manager"]).To(Equal(entry{0o755, suite.Must(os.ReadFile(binaries[config.Architecture]))}))
			certificates := entries["etc/ssl/certs/ca-certificates.crt"]
			Expect([]int64{entries["etc"].Mode, entries["etc/ssl"].Mode, entries["etc/ssl/certs"].Mode, certificates.Mode}).
				To(Equal([]int64{0o755, 0o755, 0o755, 0o644}))
			pool := x509.NewCertPool()
			Expect(pool.AppendCertsFromPEM(certificates.Content)).To(BeTrue())
			// AWS, Azure and many an OpenStack cloud chain to these.
			subjects := bytes.Join(pool.Subjects(), nil) //nolint:staticcheck // It is deprecated only for the system's pool.
			Expect(string(subjects)).To(And(ContainSubstring("Amazon Root CA 1"), ContainSubstring("DigiCert Global Root G2"),
				ContainSubstring("ISRG Root X1")))
		}
	})

	It("is the same each time", func() {
		first, second := archiveOf(program(elf.EM_X86_64, elf.PT_LOAD)), archiveOf(program(elf.EM_X86_64, elf.PT_LOAD))
		Expect(bytes.Equal(suite.Must(os.ReadFile(first)), suite.Must(os.ReadFile(second)))).To(BeTrue())
	})

	It("takes no binary that could not run in it", func() {
		Expect(Index("1", program(elf.EM_X86_64, elf.PT_INTERP))).Error().
			To(MatchError(ContainSubstring("build it with CGO_ENABLED=0")))
		Expect(Index("1", program(elf.EM_RISCV, elf.PT_LOAD))).Error().
			To(MatchError(ContainSubstring("build it for amd64 or arm64")))
		Expect(Index("1", suite.Root("Makefile"))).Error().To(MatchError(ContainSubstring("build it with GOOS=linux")))
		Expect(Index("1", program(elf.EM_X86_64, elf.PT_LOAD), program(elf.EM_X86_64, elf.PT_LOAD))).Error().
			To(MatchError(ContainSubstring("both for amd64")))
	})
})
