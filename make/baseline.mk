.PHONY: baseline

RELEASE ?= $(shell git describe --tags --match 'v[0-9]*' --always)

baseline: ## At a release, record the fields, flags, metrics, Go API and stored resources that later ones must keep
	go test -count 1 -vet off -run '^TestReleased|^TestResourcesStoredByARelease' ./test/compat ./test/connectors -release '$(RELEASE)'
