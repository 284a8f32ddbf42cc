package pulsar

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"testing"
)

func TestNamesAreEscapedInPaths(t *testing.T) {
	for text, want := range map[string]string{
		"acme/shop/orders":             "/admin/v2/persistent/acme/shop/orders",
		"non-persistent://acme/shop/x": "/admin/v2/non-persistent/acme/shop/x",
		"acme/a=b:c/a+b c":             "/admin/v2/persistent/acme/a%3Db%3Ac/a%2Bb%20c",
		"acme/shop/a;b?c#d%2Fé":        "/admin/v2/persistent/acme/shop/a%3Bb%3Fc%23d%252F%C3%A9",
	} {
		if name, err := ParseTopic(text); err != nil || name.Path() != want {
			t.Errorf("%s: got %s, %v; want %s", text, name.Path(), err, want)
		}
	}
}

func TestBadTopicNamesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"orders":                                "not a full name",
		"acme/shop/":                            "1 to 512 bytes",
		"acme/shop/" + strings.Repeat("x", 513): "1 to 512 bytes",
		"acme/shop/a/b":                         "cannot contain /",
		"acme/shop/..":                          "cannot be . or ..",
		"acme/../orders":                        "cannot be . or ..",
		"acme/a b/orders":                       "letters, digits",
		"acme/shop/a\n":                         "control characters",
		"acme/shop/a-partition-0":               "reserves",
		"acme/shop/__change_events":             "Pulsar's own",
		"pulsar://acme/shop/orders":             "letters, digits",
	} {
		if _, err := ParseTopic(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestOnlyARealPartitionsNameIsReserved(t *testing.T) {
	for topic, whole := range map[string]string{
		"t-partition-0":                     "t",
		"t-partition-2147483647":            "t",
		"t-partition-1-sub-DLQ-partition-2": "t-partition-1-sub-DLQ",
		"t-partition-1-sub-DLQ":             "",
		"t-partition-":                      "",
		"t-partition-01":                    "",
		"t-partition--1":                    "",
		"t-partition-+1":                    "",
		"t-partition-2147483648":            "",
		"__transaction_report":              "",
	} {
		got, _, isPartition := CutPartition(topic)
		if _, err := ParseTopic("acme/shop/" + topic); isPartition != (whole != "") || isPartition != (err != nil) || got != cmp.Or(whole, topic) {
			t.Errorf("%s: cut to %s, parsed with %v", topic, got, err)
		}
	}
}

func FuzzParseName(f *testing.F) {
	for _, seed := range []string{"acme", "acme/shop", "acme/shop/a+b", "non-persistent://a/b/c", "persistent://a/b/c/d/e", "a/b/spiffe://x/y", "a/../b", "a/b/%2e%2e"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (Name, error){ParseTenant, ParseNamespace, ParseTopic, ParseFunction, ParseSubscription, ParseGrant} {
			name, err := parse(text)
			if err != nil {
				continue
			}
			if again, err := parse(name.String()); again != name || err != nil {
				t.Errorf("%q is %#v, and comes back as %#v, %v", text, name, again, err)
			}
			escaped := name.Path("x" + name.Local)
			u, err := url.Parse(escaped)
			if err != nil || u.RawQuery+u.Fragment != "" || path.Clean(escaped) != escaped || strings.ContainsAny(escaped, "+; ") ||
				strings.Count(escaped, "/") > 7 || !strings.HasSuffix(u.Path, name.Topic+"/x"+name.Local) {
				t.Errorf("%q changes the path: %s", text, escaped)
			}
		}
	})
}
