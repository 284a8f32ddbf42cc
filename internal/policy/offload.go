package policy

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
)

// Members of the broker's offload object.
const (
	offloadDriver    = "managedLedgerOffloadDriver"
	thresholdBytes   = "managedLedgerOffloadThresholdInBytes"
	thresholdSeconds = "managedLedgerOffloadThresholdInSeconds"
	deletionLag      = "managedLedgerOffloadDeletionLagInMillis"
	offloadExtras    = "managedLedgerExtraConfigurations"
)

// offloadSettings are the members that a namespace also writes at a path of their own, with no driver.
var offloadSettings = map[string]string{
	thresholdBytes:   "offloadThreshold",
	thresholdSeconds: "offloadThresholdInSeconds",
	deletionLag:      "offloadDeletionLagMs",
}

// offloadDefaults are what some Pulsar version fills in for a member that was not sent.
var offloadDefaults = map[string][]string{
	"offloadersDirectory":                          {`"./offloaders"`},
	"managedLedgerOffloadMaxThreads":               {"2"},
	"managedLedgerOffloadReadThreads":              {"2"},
	"managedLedgerOffloadPrefetchRounds":           {"1"},
	"managedLedgerOffloadedReadPriority":           {`"TIERED_STORAGE_FIRST"`},
	"s3ManagedLedgerOffloadMaxBlockSizeInBytes":    {"67108864"},
	"s3ManagedLedgerOffloadReadBufferSizeInBytes":  {"1048576"},
	"s3ManagedLedgerOffloadRoleSessionName":        {`"pulsar-s3-offload"`},
	"gcsManagedLedgerOffloadMaxBlockSizeInBytes":   {"67108864", "134217728"},
	"gcsManagedLedgerOffloadReadBufferSizeInBytes": {"1048576"},
	offloadExtras: {"{}"},
}

// isDefault reports whether a member of a keyed row holds what it would hold if it were never sent.
func (r *Row) isDefault(key string, value json.RawMessage) bool {
	return r.Name == OffloadRow && slices.Contains(offloadDefaults[key], string(value))
}

// OffloadSecrets returns the Secret references in offload policies, by the broker's name for their value.
func OffloadSecrets(p *api.OffloadPolicies) map[string]xpv2.LocalSecretKeySelector {
	refs := map[string]xpv2.LocalSecretKeySelector{}
	if p != nil && p.S3AccessKeyIDSecretRef != nil {
		refs["s3ManagedLedgerOffloadCredentialId"] = *p.S3AccessKeyIDSecretRef
	}
	if p != nil && p.S3SecretAccessKeySecretRef != nil {
		refs["s3ManagedLedgerOffloadCredentialSecret"] = *p.S3SecretAccessKeySecretRef
	}
	return refs
}

// FromSecrets reports whether a change sets only members that a spec fills from Secrets.
func (c Change) FromSecrets(s Spec) bool {
	if c.Row.Name != OffloadRow || len(c.dropped()) > 0 {
		return false
	}
	others := decode[members](c.Wanted)
	for key := range OffloadSecrets(s.OffloadPolicies) {
		delete(others, key)
	}
	return len(others) == 0
}

var offload = Row{
	Name: OffloadRow, Fields: []string{OffloadRow}, keyed: true,
	want: func(s Spec) (Value, error) {
		if s.OffloadPolicies == nil {
			return "", nil
		}
		declared := *s.OffloadPolicies
		declared.S3AccessKeyIDSecretRef, declared.S3SecretAccessKeySecretRef = nil, nil
		// The broker's JSON has other names for the priorities than its settings, and drops those.
		declared.ManagedLedgerOffloadedReadPriority = strings.ToUpper(strings.ReplaceAll(declared.ManagedLedgerOffloadedReadPriority, "-", "_"))
		m := decode[members](encode(declared))
		for key, ref := range OffloadSecrets(s.OffloadPolicies) {
			if secret, ok := s.Secrets[ref]; ok {
				m[key] = json.RawMessage(encode(secret))
			}
		}
		return m.value(), nil
	},
	normalise: normaliseMembers,
	// The API type has no member for the credentials, so they never reach the status.
	show: func(v Value, s Spec) {
		p := decode[api.OffloadPolicies](v)
		p.ManagedLedgerOffloadedReadPriority = ReadPriority(p.ManagedLedgerOffloadedReadPriority)
		s.OffloadPolicies = &p
	},
}

// ReadPriority returns a spec's name for an offload read priority that the broker stores.
func ReadPriority(stored string) string { return strings.ToLower(strings.ReplaceAll(stored, "_", "-")) }

// undeclaredOffload returns what an observe-only resource shows of the offload object. It leaves out defaults, members
// that have a field of their own, and free-form settings, which may hold credentials.
func (r *Row) undeclaredOffload(v Value) Value {
	m := decode[members](v)
	if m[offloadDriver] == nil {
		return ""
	}
	maps.DeleteFunc(m, func(key string, value json.RawMessage) bool {
		return r.isDefault(key, value) || key == offloadExtras || !r.onTopic && offloadSettings[key] != ""
	})
	return m.value()
}

// hideExtras redacts the values of the free-form settings, and keeps their keys.
func hideExtras(v Value) Value {
	m := decode[members](v)
	if m[offloadExtras] != nil {
		extras := decode[members](Value(m[offloadExtras]))
		for key := range extras {
			extras[key] = json.RawMessage(`"[redacted]"`)
		}
		m[offloadExtras] = json.RawMessage(encode(extras))
	}
	return m.value()
}

// offloadCalls changes some members of the offload object. A write replaces the whole object, so it repeats the others.
func offloadCalls(c Change, target pulsar.Name, current []byte) []pulsar.Call {
	found, _ := c.Row.Decode(current) // It was decoded when it was read.
	m := members{}
	maps.Copy(m, decode[members](found))
	maps.Copy(m, decode[members](c.Wanted))
	return storeOffload(target, m, c.dropped()...)
}

func storeOffload(target pulsar.Name, m members, without ...string) []pulsar.Call {
	for _, key := range without {
		delete(m, key)
	}
	if m[offloadDriver] != nil {
		return []pulsar.Call{{Method: http.MethodPost, Path: target.Path(OffloadRow), Body: []byte(m.value())}}
	}
	if target.Topic != "" {
		return []pulsar.Call{{Method: http.MethodDelete, Path: target.Path(OffloadRow)}}
	}
	// An object with no driver is refused, so it is built up again setting by setting.
	calls := []pulsar.Call{{Method: http.MethodDelete, Path: target.Path("removeOffloadPolicies")}}
	for _, key := range slices.Sorted(maps.Keys(offloadSettings)) {
		if m[key] != nil {
			calls = append(calls, pulsar.Call{Method: http.MethodPut, Path: target.Path(offloadSettings[key]), Body: m[key]})
		}
	}
	return calls
}

// offloadSetting is a member of a namespace's offload object that older brokers keep at legacyKey.
func offloadSetting(member, legacyKey string) endpoint {
	e := inDocument(offloadSettings[member], "offload_policies."+member, legacyKey).put()
	return e.by(func(c Change, target pulsar.Name, current []byte) []pulsar.Call {
		if c.Wanted != "" {
			return []pulsar.Call{e.write(target, c.Wanted)}
		}
		legacy := e.write(target, "-1")
		if member == deletionLag {
			legacy = e.remove(target)
		}
		// That clears the legacy key, but leaves -1 or an object of defaults, which topics would inherit.
		object := decode[members](Value(descend(current, []string{"offload_policies"})))
		return append([]pulsar.Call{legacy}, storeOffload(target, object, member)...)
	})
}
