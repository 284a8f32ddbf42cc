.PHONY: leak

leak: ## Poll 200 topics for five minutes, and check that goroutines, sockets and token requests stay flat
	go test -v -count 1 -timeout 20m -vet off -run TestRestLeaksNothing ./test/safety -topics 200 -rest 5m
