# A package's tag must be a semantic version, or no other package can depend on it.
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo v0.0.0-g$$(git describe --always --dirty --exclude '*'))
# The Configuration names the provider by its full address, so the registry is part of the build.
REGISTRY ?= registry.example.com/pulsar
# Where the Configuration's function is copied from.
FUNCTION_REGISTRY ?= xpkg.crossplane.io
ARCHS ?= amd64 arm64
XPKG_DIR ?= _output/xpkg

xpkg := go run ./tools/xpkg
function = $(FUNCTION_REGISTRY)/crossplane-contrib/function-go-templating:v0.13.3
provider_xpkgs = $(ARCHS:%=$(XPKG_DIR)/provider-pulsar-%.xpkg)
configuration_xpkg = $(XPKG_DIR)/configuration-pulsar.xpkg

ifeq ($(filter publish,$(MAKECMDGOALS)) $(origin REGISTRY),publish file)
$(error Say where to publish: make publish REGISTRY=registry.example.com/team)
endif

.PHONY: xpkg publish $(provider_xpkgs) $(configuration_xpkg)

xpkg: $(provider_xpkgs) $(configuration_xpkg) ## Build both packages into _output/xpkg (ARCHS=amd64, VERSION=v1.2.3)

publish: xpkg ## Build both packages and push them, with a copy of the Configuration's function (REGISTRY=registry.example.com/team)
	$(xpkg) push $(REGISTRY)/provider-pulsar:$(VERSION) $(provider_xpkgs)
	$(xpkg) copy $(function) $(REGISTRY)/configuration-pulsar-function --root configuration/function
	$(xpkg) push $(REGISTRY)/configuration-pulsar:$(VERSION) $(configuration_xpkg)

$(provider_xpkgs): $(XPKG_DIR)/provider-pulsar-%.xpkg:
	GOOS=linux GOARCH=$* go build -o $(XPKG_DIR)/$*/provider \
		-ldflags '-s -w -X $(shell go list -m)/internal/version.Version=$(VERSION)' ./cmd/provider
	$(xpkg) build package $@ --examples examples --binary $(XPKG_DIR)/$*/provider --arch $*

$(configuration_xpkg):
	rm -rf $(XPKG_DIR)/configuration
	$(xpkg) render configuration $(XPKG_DIR)/configuration --registry $(REGISTRY) --version $(VERSION)
	$(xpkg) build $(XPKG_DIR)/configuration $@ --examples configuration/examples
