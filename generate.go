//go:build generate

//go:generate go tool controller-gen object paths=./apis/...
//go:generate go tool angryjet generate-methodsets ./apis/...
//go:generate go tool controller-gen crd paths=./apis/... output:crd:dir=package/crds
//go:generate go run ./internal/generate/crds package/crds
//go:generate go run ./internal/generate/reference
//go:generate go run ./internal/generate/health

// Package providerpulsar anchors code generation.
package providerpulsar
