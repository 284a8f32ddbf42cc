package pulsar

import (
	"context"
	"fmt"
	"net/http"
)

// A Sent is a write that has left this process. It has no body, and so no credential.
type Sent struct {
	Method, Path string
	// Status is 0 if no answer came.
	Status int
}

func (s Sent) String() string {
	if s.Status == 0 {
		return fmt.Sprintf("%s %s unanswered", s.Method, s.Path)
	}
	return fmt.Sprintf("%s %s %d", s.Method, s.Path, s.Status)
}

// Refused reports whether the answer says that the write was not made.
func (s Sent) Refused() bool { return s.Status/100 == 4 }

type witnessKey struct{}

// WithWitness has every write under the returned context told to witness, in place of any that ctx has.
// It may be called from several goroutines at once.
func WithWitness(ctx context.Context, witness func(Sent)) context.Context {
	return context.WithValue(ctx, witnessKey{}, witness)
}

// TellWitness is for a transport to call once it has sent a request. A redirect is no answer yet.
func TellWitness(req *http.Request, status int) {
	if witness, _ := req.Context().Value(witnessKey{}).(func(Sent)); witness != nil && req.Method != http.MethodGet && status/100 != 3 {
		witness(Sent{req.Method, req.URL.RequestURI(), status})
	}
}
