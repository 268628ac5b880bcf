version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
  - bodyclose
  - containedctx
  - copyloopvar
  - depguard
  - durationcheck
  - errorlint
  - forbidigo
  - ginkgolinter
  - gocritic
  - gosec
  - lll
  - misspell
  - nolintlint
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  settings:
    depguard:
      rules:
        api:
          files: ['${base-path}/api/**', '${base-path}/internal/**', '${base-path}/charts/**', '!$test']
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/, desc: these packages import nothing else of the project}
        scalers:
          files: ['${base-path}/scalers/**', '!$test']
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/operator/, desc: a scaler knows only its contract}
          - {pkg: github.com/scalerbinding/scalerbinding/scalers/, desc: a scaler knows only its contract}
        commands:
          files: ['${base-path}/operator/internal/**', '!**/internal/plugin/**', '!$test']
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/plugin, desc: only a command imports the plugin}
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/app, desc: only a command and the plugin import app}
        registration:
          list-mode: lax
          files: ['${base-path}/operator/**', '!**/internal/app/**', '!**/internal/plugin/**', '!$test']
          allow: [github.com/scalerbinding/scalerbinding/operator/internal/infra/poller]
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/controllers/, desc: only app and the plugin import a controller}
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/infra/, desc: only app and the plugin name a provider}
          - {pkg: github.com/scalerbinding/scalerbinding/scalers/, desc: only app and the plugin name a scaler}
        helm-actions:
          files: ['!**/internal/helm/**', '!**/test/**', '!$test']
          deny:
          - {pkg: helm.sh/helm/v4/pkg/action, desc: only the package helm runs Helm}
        binding-controller:
          files: ['**/controllers/scalerbinding/**', '!$test']
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/release, desc: a binding reaches its release through membership}
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/helm, desc: a binding reaches its release through membership}
        release-controller:
          files: ['**/controllers/scalerrelease/**', '!$test']
          deny:
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/binding, desc: a release reaches its bindings through membership}
          - {pkg: github.com/scalerbinding/scalerbinding/operator/internal/infra, desc: a release knows no provider}
        pure:
          files: ['**/internal/{binding,bindingset,release,rollout,capacity,headroom,schedule}/**', '**/internal/profile/*.go', '!$test']
          deny:
          - {pkg: context, desc: a pure package waits for nothing; return an action}
          - {pkg: sync, desc: a pure package shares nothing}
          - {pkg: net, desc: a pure package waits for nothing; return an action}
          - {pkg: os, desc: a pure package waits for nothing; return an action}
        # Of the operator's packages, each of these may import only those that it lists.
        binding:
          list-mode: lax
          files: ['**/operator/internal/binding/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/bindingset
          - github.com/scalerbinding/scalerbinding/operator/internal/capacity
          - github.com/scalerbinding/scalerbinding/operator/internal/contract
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/headroom
          - github.com/scalerbinding/scalerbinding/operator/internal/infra$
          - github.com/scalerbinding/scalerbinding/operator/internal/membership
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          - github.com/scalerbinding/scalerbinding/operator/internal/profile$
          - github.com/scalerbinding/scalerbinding/operator/internal/rollout
          - github.com/scalerbinding/scalerbinding/operator/internal/schedule
          deny: &the-rest
          - pkg: github.com/scalerbinding/scalerbinding/operator/internal/
            desc: see docs/architecture.md for what each package is for
        release:
          list-mode: lax
          files: ['**/operator/internal/release/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/membership
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          - github.com/scalerbinding/scalerbinding/operator/internal/profile$
          - github.com/scalerbinding/scalerbinding/operator/internal/rollout
          deny: *the-rest
        bindingset:
          list-mode: lax
          files: ['**/operator/internal/bindingset/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          deny: *the-rest
        rollout:
          list-mode: lax
          files: ['**/operator/internal/rollout/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          deny: *the-rest
        infra:
          list-mode: lax
          files: ['**/operator/internal/{infra,bootstrap}/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/capacity
          - github.com/scalerbinding/scalerbinding/operator/internal/contract
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/infra$
          - github.com/scalerbinding/scalerbinding/operator/internal/memo
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          deny: *the-rest
        clients:
          list-mode: lax
          files: ['**/operator/internal/{change,helm,workload}/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          - github.com/scalerbinding/scalerbinding/operator/internal/leadership
          - github.com/scalerbinding/scalerbinding/operator/internal/memo
          - github.com/scalerbinding/scalerbinding/operator/internal/pool
          deny: *the-rest
        leaves:
          list-mode: lax
          files: ['**/operator/internal/{capacity,contract,headroom,leadership,membership,pool,queue,schedule}/**', '!$test']
          allow:
          - github.com/scalerbinding/scalerbinding/operator/internal/digest
          deny: *the-rest
    forbidigo:
      analyze-types: true
      forbid:
      - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker|Tick)$
        msg: a pure package reads no clock; take the time from its inputs
      - pattern: ^client\.(Client|Reader|Writer)$
        msg: a pure package holds no client; return an action
    lll:
      line-length: 120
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
    - path-except: ^operator/internal/((binding|bindingset|release|rollout|capacity|headroom|schedule)/|profile/[^/]*$)
      linters: [forbidigo]
    - path: _test\.go$
      linters: [forbidigo]
    # A marker cannot be wrapped.
    - source: ^\s*// \+kubebuilder
      linters: [lll]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/scalerbinding/scalerbinding]
