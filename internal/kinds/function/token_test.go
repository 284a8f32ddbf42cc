package function

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

func TestATokenIsSentUnlessTheRecordShowsThatTheWorkerHasIt(t *testing.T) {
	name := pulsar.Name{Tenant: "acme", Namespace: "shop", Local: "enrich"}
	own := func(value string) *token { return newToken(ownToken, value, name) }
	config := func(value string) *token { return newToken(configToken, value, name) }
	for what, c := range map[string]struct {
		record policy.Owned
		wanted *token
		send   bool
	}{
		"at rest":                          {policy.Owned{own("a").entry}, own("a"), false},
		"rotated":                          {policy.Owned{own("a").entry}, own("b"), true},
		"rotated back after a crash":       {policy.Owned{own("a").entry, pendingToken}, own("a"), true},
		"an old copy of the resource":      {policy.Owned{own("a").entry, own("b").entry}, own("b"), true},
		"added to what was adopted":        {nil, own("a"), true},
		"added to what was created":        {policy.Owned{config("a").entry}, own("b"), true},
		"removed":                          {policy.Owned{own("a").entry}, config("b"), true},
		"removed, with OAuth2":             {policy.Owned{own("a").entry}, config(""), true},
		"removed after a crash":            {policy.Owned{pendingToken}, config(""), true},
		"adopted, or stored by a release":  {nil, config("a"), false},
		"the config's at rest":             {policy.Owned{config("a").entry}, config("a"), false},
		"the config's rotated":             {policy.Owned{config("a").entry}, config("b"), true},
		"the config moved to OAuth2":       {policy.Owned{config("a").entry}, config(""), false},
		"diff lacks the Secret":            {policy.Owned{own("a").entry}, own(""), false},
		"diff lacks the base's Secret":     {policy.Owned{own("").entry}, own("a"), false},
		"added, and diff lacks the Secret": {policy.Owned{config("").entry}, own(""), true},
	} {
		if send := c.wanted.isOutdated(c.record); send != c.send {
			t.Errorf("%s: isOutdated is %t", what, send)
		}
	}
}
