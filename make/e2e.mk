.PHONY: e2e

e2e: ## Install both packages on real Crossplane and use them (Linux; the first run compiles Crossplane; RUN=TestName, SKIP=TestName)
	go test -tags e2e -v -parallel 8 -count 1 -timeout 40m -vet off -run '$(RUN)' -skip '$(SKIP)' ./test/e2e
