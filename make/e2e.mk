.PHONY: e2e

e2e: ## Install both packages on real Crossplane and use them (Linux; the first run compiles Crossplane)
	go test -tags e2e -v -parallel 8 -count 1 -timeout 40m -vet off -run '$(RUN)' ./test/e2e
