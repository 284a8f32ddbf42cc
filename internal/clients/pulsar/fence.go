package pulsar

import (
	"context"
	"net/http"
)

// A Fence fails if the caller may no longer write, as when another process has taken over its work.
type Fence func(ctx context.Context) error

type fenceKey struct{}

// WithFence makes every write under the returned context pass the fence first, after any that ctx has already.
func WithFence(ctx context.Context, fence Fence) context.Context {
	if outer, _ := ctx.Value(fenceKey{}).(Fence); outer != nil {
		inner := fence
		fence = func(ctx context.Context) error {
			if err := outer(ctx); err != nil {
				return err
			}
			return inner(ctx)
		}
	}
	return context.WithValue(ctx, fenceKey{}, fence)
}

// PassFence is for a transport to call just before it sends a request, after all its waiting.
func PassFence(req *http.Request) error {
	if fence, _ := req.Context().Value(fenceKey{}).(Fence); fence != nil && req.Method != http.MethodGet {
		return fence(req.Context())
	}
	return nil
}
