SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

IMG ?= scalerbinding:dev
TOOLS := bin/tools
PROCS ?= 3

##@ Try it

.PHONY: help
help: ## List the targets.
	@awk -F':.*## ' '/^##@/ {printf "\n%s\n", substr($$0, 5)} /^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: demo
demo: build testbed ## Bind a pool on a local test bed and narrate it. KEEP=1 leaves the bed up.
	@echo "==> Building the demo"
	@go build -o bin/demo ./test/demo
	@bin/demo $(if $(filter-out 0,$(KEEP)),-keep)

##@ Develop

.PHONY: build
build: ## Build the commands into bin/.
	@echo "==> Building the operator (about 4 minutes the first time)"
	@hack/progress.sh go build -o bin/ ./operator/cmd/...

.PHONY: test
test: build testbed ## Run every test. The end-to-end specs share PROCS test beds.
	go test -count=1 $$(go list ./... | grep -v /test/e2e)
	go tool ginkgo --procs=$(PROCS) --timeout=1h ./test/e2e

.PHONY: generate
generate: $(TOOLS)/controller-gen $(TOOLS)/crd-ref-docs ## Regenerate deep copies, CRDs, RBAC and the API reference.
	$(TOOLS)/controller-gen object crd rbac:roleName=manager paths='{./api/...,./operator/...}' \
		output:crd:dir=config/crd/bases output:rbac:dir=config/rbac
	$(TOOLS)/crd-ref-docs --log-level=error --source-path=api --config=hack/api-reference.yaml --renderer=markdown --output-path=docs/api.md

.PHONY: lint
lint: $(TOOLS)/golangci-lint ## Check formatting, then vet and lint all code, tests included.
	@unformatted=$$(gofmt -l api charts internal operator scalers test); \
		[ -z "$$unformatted" ] || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(TOOLS)/golangci-lint run

.PHONY: verify
verify: lint ## Lint, and check that generated files and go.mod are up to date.
	go mod tidy -diff
	hack/verify-generated.sh

.PHONY: testbed
testbed: $(TOOLS)/kubernetes/.done $(TOOLS)/capi $(TOOLS)/capa ## Install the real components that the tests run.

##@ Install

.PHONY: docker-build
docker-build: ## Build the operator's image as IMG.
	docker build -t $(IMG) .

.PHONY: deploy
deploy: ## Install the operator, from the image IMG, in the current kubectl context.
	kubectl kustomize config/default | sed 's|image: scalerbinding:dev$$|image: $(IMG)|' | kubectl apply --server-side -f -

# Each tool has a module of its own under hack/tools, since they need different versions of the same libraries.
# Those that only run briefly are built without optimisation, which halves the time.
QUICK := -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w'
define build-tool
	@echo "==> Building $(notdir $@) ($(3) the first time)"
	@CGO_ENABLED=0 hack/progress.sh go -C hack/tools/$(1) build $(4) -o $(abspath $@) $(2)
	@touch $@
endef

# A provider's CRDs and webhooks are read from its module.
define link-config
	@ln -sfn "$$(go -C hack/tools/$(notdir $@) list -m -f '{{.Dir}}' $(1))" $@-source
endef

$(TOOLS)/controller-gen: hack/tools/generate/go.mod
	$(call build-tool,generate,sigs.k8s.io/controller-tools/cmd/controller-gen,1 minute,$(QUICK))

$(TOOLS)/crd-ref-docs: hack/tools/generate/go.mod
	$(call build-tool,generate,github.com/elastic/crd-ref-docs,1 minute,$(QUICK))

$(TOOLS)/golangci-lint: hack/tools/lint/go.mod
	$(call build-tool,lint,github.com/golangci/golangci-lint/v2/cmd/golangci-lint,2 minutes)

$(TOOLS)/capi: hack/tools/capi/go.mod
	$(call build-tool,capi,sigs.k8s.io/cluster-api/core,2 minutes,$(QUICK))
	$(call link-config,sigs.k8s.io/cluster-api)

$(TOOLS)/capa: hack/tools/capa/go.mod
	$(call build-tool,capa,sigs.k8s.io/cluster-api-provider-aws/v2,4 minutes,$(QUICK))
	$(call link-config,sigs.k8s.io/cluster-api-provider-aws/v2)

$(TOOLS)/kubernetes/.done: hack/install-servers.sh
	@echo "==> Installing the API server, etcd, kubectl, helm and moto"
	@hack/progress.sh hack/install-servers.sh $(abspath $(@D))
	@touch $@
