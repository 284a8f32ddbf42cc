package function

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

const tokenField = "tokenSecretRef"

// The worker runs the instances with the token of the call that created them, or of the last update with updateAuthData.
// It never shows that token, so the record of owned fields has one of these entries for it.
const (
	tokenEntry = "token"
	// A digest of the token follows these two, if the token is known.
	ownToken    = tokenEntry + "/own/"
	configToken = tokenEntry + "/config/"
	// pendingToken is stored before a token is sent, since after a crash the worker may hold the old one or the new.
	pendingToken = tokenEntry + "/pending"
)

// A token is the credential that the instances should run as.
type token struct {
	// source is ownToken or configToken.
	source string
	// value is empty for a Secret that diff is not given, and for a config's credentials that are not a fixed token.
	value string
	// entry stands for it in the record of owned fields.
	entry string
	// err says why the component can be neither created nor updated.
	err error
}

func newToken(source, value string, name pulsar.Name) *token {
	t := &token{source: source, value: value, entry: source}
	if value != "" {
		// The name keeps two records from showing that they have the same token.
		digest := sha256.Sum256([]byte(name.String() + "\n" + value))
		t.entry += fmt.Sprintf("%x", digest[:8])
	}
	return t
}

func (e *component) readToken(ctx context.Context) *token {
	ref := e.common.TokenSecretRef
	switch limit := e.Limits.OwnTokenRequiredBy(); {
	case converge.IsObserver(e.Resource):
		return newToken(configToken, "", e.Name)
	case ref == nil && limit != "":
		return &token{err: reason.New(v1alpha1.ReasonOverLimit,
			"%s: is required by %s; name a Secret with the token that the %s runs as", tokenField, limit, e.noun)}
	case ref == nil && converge.May(e.Resource, xpv2.ManagementActionUpdate):
		return newToken(configToken, e.ConfigToken, e.Name)
	case ref == nil:
		return newToken(configToken, "", e.Name)
	}
	value, err := e.Secret(ctx, tokenField, *ref)
	switch value = strings.TrimSpace(value); {
	case errors.Is(err, converge.ErrSecretUnknown):
	case err != nil:
		return &token{err: err}
	case value == "" || strings.ContainsFunc(value, unicode.IsControl):
		return &token{err: reason.New(v1alpha1.ReasonSecretMissing, "%s: the key %q of Secret %s must hold a token, on one line", tokenField, ref.Key, ref.Name)}
	}
	return newToken(ownToken, value, e.Name)
}

// isOutdated reports whether the worker has to be given the token, going by the record's entries.
func (t *token) isOutdated(entries policy.Owned) bool {
	if len(entries) == 0 {
		// What was adopted may run with fewer rights than the provider has, and must not gain them unasked.
		return t.source == ownToken
	}
	return slices.ContainsFunc(entries, func(entry string) bool {
		// Where either digest is unknown, only the sources can be compared.
		return !strings.HasPrefix(entry, t.entry) && entry != t.source
	})
}

// planToken adds the token to the plan for a component that exists, and has the given config.
func (e *component) planToken(plan *converge.Plan, found document.Object) {
	t, entries := e.token, e.Owned.Of(tokenEntry)
	switch {
	case t.err != nil:
		// New code or settings would run with whichever token the worker holds.
		plan.Changes, plan.Problems = nil, slices.Insert(plan.Problems, 0, t.err)
	case !t.isOutdated(entries):
	case e.Record == nil && len(entries) == 0 && e.Resource.GetAnnotations()[v1alpha1.AnnotationPinnedCluster] == "":
		// A manifest that does not come from a cluster has no record.
		plan.Problems = append(plan.Problems, fmt.Errorf("%s: the worker does not show its token, so %w", tokenField, converge.ErrUnchecked))
	default:
		plan.Changes, entries = append(plan.Changes, e.tokenChange(found, plan.Changes...)), policy.Owned{pendingToken}
	}
	if e.Record == nil && t.err == nil {
		// diff takes the plan of a base as applied.
		entries = policy.Owned{t.entry}
	}
	plan.Owned = append(plan.Owned, entries...)
}

// tokenChange comes after the plan's other changes. Their update takes the token along, unless the worker refuses it.
func (e *component) tokenChange(found document.Object, others ...converge.Change) converge.Change {
	c := converge.Change{Field: tokenField, Found: "another token", Wanted: "the config's credentials", Rotation: true}
	for _, other := range others {
		c.Shares = append(c.Shares, other.Field)
	}
	if ref := e.common.TokenSecretRef; ref != nil {
		c.Wanted = "the token in Secret " + ref.Name
	} else {
		c.Danger = "the " + e.noun + " runs with all the rights of the provider"
	}
	c.Apply = func(ctx context.Context, w *converge.Writer) error {
		if e.sent || e.refusal != nil {
			return e.refusal
		}
		return e.Write(ctx, w, e.withCode(found))
	}
	return c
}

// explainToken says what is wrong with the component's own token, if that is why a call failed.
func (e *component) explainToken(err error) error {
	switch secret := e.common.TokenSecretRef.Name; {
	case pulsar.IsForbidden(err):
		right := fmt.Sprintf("%ss on the namespace %s", e.noun, e.Name.InNamespace())
		// Pulsar 5 also checks that the caller may read the code.
		if strings.Contains(err.Error(), "package source") {
			right = "packages on the namespace of each package in the spec"
		}
		e.refusal = fmt.Errorf("%s: the role of the token in Secret %s needs the action %s; give it a Grant: %w", tokenField, secret, right, err)
	case pulsar.IsUnauthenticated(err):
		e.refusal = fmt.Errorf("%s: the broker does not accept the token in Secret %s, which may have expired: %w", tokenField, secret, err)
	default:
		return err
	}
	return e.refusal
}
