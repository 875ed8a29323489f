VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME  ?= 3m
LDFLAGS   := -s -w -X main.version=$(VERSION)
# Go plugins and gRPC's tracing pages go unused, and each keeps the linker from dropping dead code.
TAGS      := kustomize_disable_go_plugin_support,grpcnotrace

STACK := $(CURDIR)/.tools/stack
OLDEST := $(CURDIR)/.tools/oldest
LEGACY := $(CURDIR)/.tools/legacy
OPERATORS := $(CURDIR)/.tools/operators
LINT  := $(CURDIR)/.tools/lint
FUZZ  := -fuzztime $(FUZZTIME) -fuzzminimizetime 5s
E2E   := cd e2e && VENDORIZE_STACK=$(STACK) VENDORIZE_OLDEST_STACK=$(OLDEST) VENDORIZE_LEGACY_STACK=$(LEGACY) VENDORIZE_OPERATORS=$(OPERATORS) VENDORIZE=$(CURDIR)/bin/vendorize

.PHONY: build install test race lint e2e e2e-long e2e-corpus e2e-upgrades e2e-charts e2e-operators e2e-random e2e-image bench bench-plans fuzz generate dist clean

build:
	go build -tags $(TAGS) -ldflags '$(LDFLAGS)' -o bin/ ./cmd/vendorize

install:
	go install -tags $(TAGS) -ldflags '$(LDFLAGS)' ./cmd/vendorize

test:
	go test -tags $(TAGS) ./...

race:
	go test -tags $(TAGS) -race ./...

# The linter caches findings with their absolute paths, so checkouts cannot share a cache.
lint: export GOLANGCI_LINT_CACHE := $(LINT)-cache
lint: $(LINT)/installed
	$(LINT)/bin/golangci-lint run --build-tags $(TAGS) ./...
	cd e2e && $(LINT)/bin/golangci-lint run ./...

# -short leaves the slowest tests, and most of the long tables, to their own targets.
e2e: build $(STACK)/installed $(OLDEST)/installed $(LEGACY)/installed $(OPERATORS)/cert-manager/installed
	$(E2E) go test -count=1 -short -parallel 3 -timeout 30m -v $(E2EFLAGS) .

e2e-long: build $(STACK)/installed $(OLDEST)/installed $(LEGACY)/installed
	$(E2E) go test -count=1 -parallel 3 -timeout 60m -v -skip '^Test(Corpus|Upgrades|UpgradesInOneApply|VendorCharts|Operators|RandomUpgrades|RandomCustomResources|RandomTemplates)$$' $(E2EFLAGS) .

e2e-corpus: build $(STACK)/installed
	$(E2E) go test -count=1 -parallel 2 -timeout 40m -v -run '^TestCorpus$$' .

e2e-upgrades: build $(STACK)/installed
	$(E2E) go test -count=1 -parallel 2 -timeout 40m -v -run '^TestUpgrades' .

e2e-charts: build $(STACK)/installed
	@test -d '$(CHARTS)' -a -d '$(OLDER)' || { echo 'Name two folders with a subfolder for each chart: make e2e-charts CHARTS=FOLDER OLDER=FOLDER' >&2; exit 2; }
	$(E2E) VENDORIZE_CHARTS='$(abspath $(CHARTS))' VENDORIZE_OLDER_CHARTS='$(abspath $(OLDER))' go test -count=1 -parallel 2 -timeout 40m -v -run '^TestVendorCharts' $(E2EFLAGS) .

e2e-operators: build $(STACK)/installed $(OPERATORS)/cert-manager/installed $(OPERATORS)/kueue/installed
	$(E2E) go test -count=1 -parallel 2 -timeout 40m -v -run '^TestOperators$$' $(E2EFLAGS) .

e2e-random: build $(STACK)/installed
	$(E2E) go test -count=1 -parallel 2 -timeout 60m -v -run '^TestRandom' $(E2EFLAGS) .

e2e-image:
	scripts/test-image.sh

bench: build $(STACK)/installed bench-plans
	$(E2E) go run ./bench ../../shared/corpus/prometheus-operator/v0.80.0/bundle.yaml
	go test -tags $(TAGS) -run '^$$' -bench . -benchmem ./internal/pipeline ./internal/project

bench-plans: build $(STACK)/installed
	$(E2E) go test -count=1 -timeout 30m -run '^$$' -bench NextPlan -benchtime 1x .

fuzz:
	go test -tags $(TAGS) -run '^$$' -fuzz '^FuzzObjects$$' $(FUZZ) ./internal/manifest/decode
	go test -tags $(TAGS) -run '^$$' -fuzz '^FuzzYAML$$' $(FUZZ) ./internal/manifest/emit
	go test -tags $(TAGS) -run '^$$' -fuzz '^FuzzHCL$$' $(FUZZ) ./internal/terraform/hcl
	go test -tags $(TAGS) -run '^$$' -fuzz '^FuzzPipeline$$' $(FUZZ) ./internal/pipeline
	go test -tags $(TAGS) -run '^$$' -fuzz '^FuzzParseAddress$$' $(FUZZ) ./fetch

# Rewrites docs/rules.md, docs/bundle.schema.json and the table of feature gates.
generate:
	VENDORIZE_GENERATE=1 go test -tags $(TAGS) -count=1 -run Generated ./internal/kube/builtin ./internal/pipeline/config

dist:
	scripts/dist.sh '$(or $(VERSION),devel)' '$(TAGS)' '$(LDFLAGS)' $(PLATFORMS)

clean:
	rm -rf bin dist .tools

$(LINT)/installed: Makefile
	scripts/install-tools.sh $(LINT) golangci-lint=2.12

$(STACK)/installed: Makefile
	scripts/install-tools.sh $(STACK) terraform=1.15 opentofu=1.11 terraform-provider-kubernetes=3.1 \
		terraform-provider-external terraform-provider-kubectl=2.1 terraform-provider-helm=3.1 terraform-provider-random terraform-provider-tls \
		kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 etcd=3.4 kustomize=5.8 go-yq=4

# The oldest server whose defaults are written when no version is given.
$(OLDEST)/installed: Makefile
	scripts/install-tools.sh $(OLDEST) kubernetes-server=1.29

# A kubectl that still converts the APIs that kubectl-convert has forgotten.
$(LEGACY)/installed: Makefile
	scripts/install-tools.sh $(LEGACY) kubernetes-client=1.18

$(OPERATORS)/%/installed: scripts/build-operator.sh e2e/testdata/operators/cert-manager/main.go
	scripts/build-operator.sh $* $(@D)
