version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
  - bodyclose
  - containedctx
  - copyloopvar
  - durationcheck
  - errorlint
  - ginkgolinter
  - gocritic
  - gosec
  - misspell
  - nolintlint
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
      - name: dot-imports
        arguments:
        - allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
  exclusions:
    rules:
    # Tests start programs, and read and write files, by paths of their own making.
    - path: (^test/|_test\.go$)
      linters: [gosec]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/scalerbinding/scalerbinding]
