PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
RELEASE_DIR ?= _output/release

cli_archives = $(PLATFORMS:%=$(RELEASE_DIR)/pulsar-crossplane-%.tar.gz)

.PHONY: release $(cli_archives)

release: $(cli_archives) ## Build pulsar-crossplane for Linux, macOS and Windows into _output/release (PLATFORMS=linux-amd64)
	cd $(RELEASE_DIR) && shasum -a 256 $(notdir $(cli_archives)) > SHA256SUMS

$(cli_archives): $(RELEASE_DIR)/pulsar-crossplane-%.tar.gz:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build -o $(RELEASE_DIR)/$*/ \
		-ldflags '-s -w -X $(shell go list -m)/internal/version.Version=$(VERSION)' ./cmd/pulsar-crossplane
	cp LICENSE $(RELEASE_DIR)/$*/
	cd $(RELEASE_DIR)/$* && tar -czf ../$(@F) *
