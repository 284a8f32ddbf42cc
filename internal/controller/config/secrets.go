package config

import (
	"context"
	"fmt"
	"sync"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

// Secret returns one value of a Secret, which the caller must not change, and the resourceVersion that it was read at.
func (c *Configs) Secret(ctx context.Context, namespace string, ref xpv2.LocalSecretKeySelector) (value []byte, version string, _ error) {
	return c.secrets.value(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, ref.Key)
}

// secrets holds the data of only those Secrets that were asked for. The cache has every Secret's
// resourceVersion, which tells when to read one again.
type secrets struct {
	cache, api client.Reader

	mu    sync.Mutex
	asked map[client.ObjectKey]*secret
}

type secret struct {
	mu sync.Mutex
	// cached is the version in the cache when the Secret was read. What was read may be newer.
	cached string
	read   contents
}

type contents struct {
	version string
	data    map[string][]byte
}

func (s *secrets) value(ctx context.Context, name client.ObjectKey, dataKey string) (value []byte, version string, _ error) {
	read, err := s.contents(ctx, name)
	if kerrors.IsNotFound(err) {
		return nil, "", reason.New(v1alpha1.ReasonSecretMissing, "Secret %s does not exist", name)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot read Secret %s: %w", name, err)
	}
	value, ok := read.data[dataKey]
	if !ok {
		return nil, "", reason.New(v1alpha1.ReasonSecretMissing, "Secret %s has no key %q", name, dataKey)
	}
	return value, read.version, nil
}

func (s *secrets) contents(ctx context.Context, name client.ObjectKey) (contents, error) {
	// A missing Secret gets an entry too, so that its arrival counts as a change.
	s.mu.Lock()
	known := s.asked[name]
	if known == nil {
		known = &secret{}
		s.asked[name] = known
	}
	s.mu.Unlock()

	known.mu.Lock()
	defer known.mu.Unlock()
	cached := metadataOf("Secret")
	if err := s.cache.Get(ctx, name, cached, client.UnsafeDisableDeepCopy); err != nil {
		return contents{}, err
	}
	if known.cached != cached.ResourceVersion {
		whole := &corev1.Secret{}
		if err := s.api.Get(ctx, name, whole); err != nil {
			return contents{}, err
		}
		known.cached, known.read = cached.ResourceVersion, contents{whole.ResourceVersion, whole.Data}
	}
	return known.read, nil
}

// forget drops a Secret's data, and reports whether anything had asked for it.
func (s *secrets) forget(name client.ObjectKey) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, asked := s.asked[name]
	delete(s.asked, name)
	return asked
}
