SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

VERSION ?= 0.1.0
IMG ?= scalerbinding:dev
BUNDLE_IMG ?= scalerbinding-bundle:dev
CATALOG ?= dist/catalog
INSTALLER ?= dist/install.yaml
PROCS ?= 4
CLUSTERS ?= 1000
SEQUENCES ?= 100000
RUNS ?= 10
FUZZTIME ?= 30s

# Helm brings in kustomize, whose support for Go plugins keeps the linker from dropping any unused code.
export GOFLAGS := $(shell go env GOFLAGS) -tags=kustomize_disable_go_plugin_support

TOOLS := bin/tools
SERVERS := $(TOOLS)/kubernetes/.done $(TOOLS)/capi $(TOOLS)/capa
STAMP := -X github.com/scalerbinding/scalerbinding/internal/version.Version=$(VERSION)
# The packager is a module of its own, which keeps OLM's and the registries' libraries out of the operator's.
PACKAGING := hack/packaging
AUTOSCALER := test/autoscaler
PACKAGER := bin/packager --version='$(VERSION)'
PIN_FLAG := $(if $(filter-out 0,$(PIN)),--pin)

##@ Try it

.PHONY: help
help: ## List the targets.
	@awk -F':.*## ' '/^##@/ {printf "\n%s\n", substr($$0, 5)} /^[a-z-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: demo
demo: build $(SERVERS) $(TOOLS)/autoscaler ## Take a pool through its whole cycle on a local test bed. KEEP=1 leaves the bed up.
	@hack/step.sh "Building the demo" go build -o bin/demo ./test/demo
	@bin/demo $(if $(filter-out 0,$(KEEP)),-keep)

##@ Develop

.PHONY: build
build: ## Build the commands into bin/.
	@hack/step.sh "Building the operator (about 4 minutes the first time)" go build -ldflags='$(STAMP)' -o bin/ ./operator/cmd/...

.PHONY: test
test: build testbed ## Run every test but the matrix. The end-to-end specs share PROCS test beds.
	go test -count=1 $$(go list ./... | grep -v /test/e2e)
	go -C $(PACKAGING) test -count=1 ./...
	go tool ginkgo --procs=$(PROCS) --timeout=1h --label-filter='!matrix' ./test/e2e

.PHONY: bench
bench: build $(SERVERS) ## Measure the manager on a fleet of CLUSTERS. PROFILES names a folder for its profiles.
	@go build -o bin/bench ./test/bench
	bin/bench -clusters=$(CLUSTERS) -profiles='$(PROFILES)'

.PHONY: soak
soak: ## Run SEQUENCES of the model-based test, from a random seed.
	go test ./operator/internal/model -count=1 -timeout=0 -run=TestPromises -rapid.checks=$(SEQUENCES) -rapid.seed=$$((RANDOM + 1))

.PHONY: deflake
deflake: build $(SERVERS) $(TOOLS)/autoscaler ## Run the fault tests and the matrix RUNS times, with the operator under the race detector.
	@hack/step.sh "Building the manager with the race detector (about 6 minutes the first time)" go build -race -o bin/ ./operator/cmd/manager
	go test -race -count=$(RUNS) ./operator/internal/{infra/poller,queue}
	go test -race -count=$(RUNS) -run='Promises|Schedules' ./operator/internal/model -rapid.checks=50
	go tool ginkgo --race --repeat=$$(($(RUNS) - 1)) --label-filter=faults ./operator/internal/{helm,workload,infra/aws,infra/azure,infra/openstack} ./scalers/spot
	go tool ginkgo --procs=$(PROCS) --repeat=$$(($(RUNS) - 1)) --randomize-all --timeout=6h --label-filter='faults || matrix' ./test/e2e

.PHONY: fuzz
fuzz: ## Run each fuzzer for FUZZTIME.
	git grep -oE '^func Fuzz\w+' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run='^$$' -fuzz="^$$name$$" -fuzztime=$(FUZZTIME); \
	done

.PHONY: generate
generate: $(TOOLS)/controller-gen $(TOOLS)/crd-ref-docs packager ## Regenerate deep copies, CRDs, RBAC, the API reference, the bundle and the chart.
	$(TOOLS)/controller-gen object crd rbac:roleName=manager paths='{./api/...,./operator/...}' \
		output:crd:dir=config/crd/bases output:rbac:dir=config/rbac
	$(PACKAGER) layer-crd config/crd/bases/scalerbinding.dev_clusterscalerprofiles.yaml
	$(TOOLS)/crd-ref-docs --log-level=error --source-path=api --config=hack/api-reference.yaml --renderer=markdown --output-path=docs/api.md
	@$(MAKE) --no-print-directory bundle chart

.PHONY: lint
lint: $(TOOLS)/golangci-lint ## Check formatting, then vet and lint all code, tests included.
	@unformatted=$$(gofmt -l api charts hack internal operator scalers test); \
		[ -z "$$unformatted" ] || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	$(TOOLS)/golangci-lint run
	for module in $(PACKAGING) $(AUTOSCALER); do (cd $$module && go vet ./... && $(abspath $(TOOLS))/golangci-lint run); done
	cd $(AUTOSCALER) && go vet k8s.io/autoscaler/cluster-autoscaler/apis/...

.PHONY: verify
verify: lint packager ## Lint, check that generated files and go.mod are up to date, and that the CRDs break no stored object.
	go mod tidy -diff
	go -C $(PACKAGING) mod tidy -diff
	go -C $(AUTOSCALER) mod tidy -diff
	hack/verify-generated.sh
	$(PACKAGER) check-crds hack/released-crds config/crd/bases

.PHONY: testbed
testbed: $(SERVERS) $(TOOLS)/autoscaler $(TOOLS)/promtool $(TOOLS)/addon-crds/.done ## Install the real components that the tests run.

##@ Package and install

.PHONY: image
image: packager ## Write the image for amd64 and arm64 to dist/ as an OCI archive. It needs no Docker.
	@for arch in amd64 arm64; do \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch hack/step.sh "Building the manager for $$arch (about 5 minutes the first time)" \
			go build -trimpath -ldflags='-s -w $(STAMP)' -o bin/linux-$$arch/manager ./operator/cmd/manager; \
	done
	$(PACKAGER) image dist/scalerbinding.oci.tar bin/linux-{amd64,arm64}/manager

.PHONY: docker-build
docker-build: ## Build the image as IMG with Docker, for this machine's architecture.
	docker build --build-arg VERSION=$(VERSION) -t $(IMG) .

.PHONY: build-installer
build-installer: packager ## Write dist/install.yaml for the image IMG. PIN=1 pins every image by digest.
	$(PACKAGER) installer '$(INSTALLER)' --image='$(IMG)' $(PIN_FLAG)

.PHONY: deploy
deploy: build-installer ## Apply dist/install.yaml in the current kubectl context.
	kubectl apply --server-side -f '$(INSTALLER)'

.PHONY: chart
chart: packager ## Regenerate the Helm chart's version, CRDs, rules and scaler images.
	$(PACKAGER) chart charts/scalerbinding

.PHONY: bundle
bundle: packager ## Regenerate the OLM bundle for IMG and VERSION. PIN=1 pins every image by digest.
	$(PACKAGER) bundle bundle --image='$(IMG)' $(PIN_FLAG)
	$(PACKAGER) olm-roles config/olm/v1/installer_roles.yaml

.PHONY: catalog
catalog: packager ## Add the bundle, published as BUNDLE_IMG, to the file-based catalog in CATALOG. PIN=1 pins it.
	$(PACKAGER) catalog '$(CATALOG)' bundle '$(BUNDLE_IMG)' $(PIN_FLAG)

.PHONY: released-crds
released-crds: ## At a release, record its CRDs as those that later changes must not break.
	rm -f hack/released-crds/*.yaml
	cp config/crd/bases/*.yaml hack/released-crds/

.PHONY: packager
packager:
	@hack/step.sh "Building the packager" go -C $(PACKAGING) build -o $(abspath bin/packager) ./cmd/packager

# Each tool has a module of its own under hack/tools, since they need different versions of the same libraries.
# Those that only run briefly are built without optimisation, which halves the time.
QUICK := -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w'
define build-tool
	@CGO_ENABLED=0 hack/step.sh "Building $(notdir $@) (about $(3) the first time)" go -C hack/tools/$(1) build $(4) -o $(abspath $@) $(2)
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
	$(call build-tool,capa,sigs.k8s.io/cluster-api-provider-aws/v2,3 minutes,$(QUICK))
	$(call link-config,sigs.k8s.io/cluster-api-provider-aws/v2)

# It is built as the operator is, so that the two share most of their compiled packages.
$(TOOLS)/autoscaler: $(shell find $(AUTOSCALER) test/nodetemplate -type f)
	@hack/step.sh "Building the autoscaler's core (about 2 minutes the first time)" go -C $(AUTOSCALER) build -o $(abspath $@) .
	@touch $@

$(TOOLS)/promtool: hack/tools/promtool/go.mod
	$(call build-tool,promtool,github.com/prometheus/prometheus/cmd/promtool,2 minutes,$(QUICK) -tags=remove_all_sd)

$(TOOLS)/addon-crds/.done: hack/tools/addons/go.mod $(TOOLS)/controller-gen
	@rm -rf $(@D)
	@hack/step.sh "Downloading the types of Argo CD, Flux, OLM and the Prometheus Operator" go -C hack/tools/addons list -deps
	@cd hack/tools/addons && packages=$$(go list -f '{{join .Imports ","}}') && \
		$(abspath $(TOOLS))/controller-gen crd:maxDescLen=0,allowDangerousTypes=true paths="{$$packages}" output:dir=$(abspath $(@D))
	@touch $@

$(TOOLS)/kubernetes/.done: hack/install-servers.sh
	@hack/step.sh "Installing the Kubernetes control plane, kubectl, helm and moto" hack/install-servers.sh $(abspath $(@D))
	@touch $@
