package pulsar

import (
	"context"
	"net/http"
)

// A Fence fails if the caller may no longer write, as when another process has taken over its work.
type Fence func(ctx context.Context) error

type fenceKey struct{}

// WithFence makes every write under the returned context pass the fence first.
func WithFence(ctx context.Context, fence Fence) context.Context {
	return context.WithValue(ctx, fenceKey{}, fence)
}

// PassFence is for a transport to call just before it sends a request, after all its waiting.
func PassFence(req *http.Request) error {
	if fence, _ := req.Context().Value(fenceKey{}).(Fence); fence != nil && req.Method != http.MethodGet {
		return fence(req.Context())
	}
	return nil
}
