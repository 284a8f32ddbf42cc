export CGO_ENABLED := 0
export GOFLAGS := $(sort $(shell go env GOFLAGS) -trimpath)
export PULSAR_VERSION PULSAR_URL

PKGS ?= ./...
RUN ?= .
FUZZTIME ?= 10s
FUZZDIRS ?= internal

linter_version := 2.12.2
cached_linter := .cache/golangci-lint-$(linter_version)/bin/golangci-lint
linter := $(if $(filter $(linter_version),$(shell golangci-lint version --short 2>/dev/null)),golangci-lint,$(cached_linter))

.DEFAULT_GOAL := help
.PHONY: help build generate lint test unit fuzz demo dev dev-platform reviewable clean

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-13s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

demo: ## Show the provider at work on a real broker, then clean up
	@go run ./test/demo

dev: ## Run Kubernetes, a broker and the provider until Ctrl-C (PULSAR_URL=... uses your broker)
	@go run ./test/dev

dev-platform: ## Run make dev with Crossplane and the Configuration, to try an EventStream (the first run compiles Crossplane)
	@go run ./test/dev -platform

build: ## Build the commands into _output/bin
	go build -o _output/bin/ ./cmd/...

generate: ## Regenerate code, CRDs and reference pages
	go generate ./...

# The linter's cache holds absolute paths, so one that another checkout filled reports that checkout's files.
lint: $(filter $(cached_linter),$(linter)) ## Run go vet and golangci-lint on all code
	go vet -tags e2e ./...
	GOLANGCI_LINT_CACHE='$(CURDIR)/_output/lint-cache' $(linter) run

$(cached_linter):
	micromamba create --yes --quiet --prefix '$(abspath $(@D)/..)' --override-channels --channel conda-forge golangci-lint=$(linter_version)

# One package at a time, since each starts its own servers. No cached results,
# since Go cannot see that a test builds the provider.
test: ## Run unit and integration tests (RACE=1, PULSAR_VERSION=3.0.7, PKGS=./test/converge, RUN=TestName)
	$(if $(RACE),CGO_ENABLED=1) go test $(if $(RACE),-race) -p 1 -parallel 8 -count 1 -timeout 30m -vet off -run '$(RUN)' $(PKGS)

# A package needs servers if its tests start one. Should one slip through, NO_SERVERS makes it fail.
unit: ## Run the tests that need no server, in under a minute
	@NO_SERVERS=1 go test -count 1 -vet off -run '$(RUN)' $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}' $(PKGS) | \
		while read -r dir; do grep -q 'testenv\.Start' "$$dir"/*_test.go || echo ".$${dir#'$(CURDIR)'}"; done)

fuzz: ## Run each fuzz target under FUZZDIRS for FUZZTIME
	@git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- $(FUZZDIRS:%='%/*_test.go') | while IFS=': ' read -r file _ target; do \
		echo "$$target"; \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) "./$$(dirname "$$file")" || exit; \
	done

reviewable: ## Generate, lint and test, as before a pull request
	$(MAKE) generate
	$(MAKE) lint
	$(MAKE) test

clean: ## Remove binaries and server logs, but not the downloads in .cache
	rm -rf _output

-include make/*.mk
