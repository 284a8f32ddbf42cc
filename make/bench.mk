.PHONY: bench

bench: ## Measure time, calls and memory (Linux; STEP=files|diff|audit, SIZES=500,1000,10000, OPERATOR=binary OPERATOR_CRDS=folder)
	@go run ./test/bench $(if $(STEP),-step $(STEP)) $(if $(SIZES),-sizes '$(SIZES)') $(if $(OPERATOR),-operator '$(OPERATOR)' -operator-crds '$(OPERATOR_CRDS)') $(BENCH_FLAGS)
