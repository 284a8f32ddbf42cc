package connectors_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// The worker never says which code a function has, so only a write that it took counts.
func TestCodeIsSentToAFunctionThatSomeoneElseCreatedAfterAFailedCreate(t *testing.T) {
	s := newScene(t)
	proxy := testenv.StartProxy(t, stack.Pulsar)
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodPost {
			return testenv.Page(http.StatusServiceUnavailable)
		}
		return nil
	})
	s.Apply(`{apiVersion: ` + testenv.APIVersion + `, kind: ProviderConfig, metadata: {name: proxy}, spec: {webServiceURL: "` + proxy.URL + `"}}`)
	upload(t, s.Name+"/shop/code/v1")
	upload(t, s.Name+"/shop/code/v2")
	function := s.Apply(s.manifest("Function", "jar: 'function://$NS/shop/code@v2', inputs: [$NS/shop/in]", "providerConfigRef: {kind: ProviderConfig, name: proxy}"))
	function.WaitFor("Ready=False", "BrokerError")

	postForm(t, http.MethodPost, s.path("Function"), part{"url", "text/plain", s.expand("function://$NS/shop/code@v1")},
		part{"functionConfig", "application/json", s.expand(`{"jar": "function://$NS/shop/code@v1", "inputs": ["persistent://$NS/shop/in"]}`)})
	function.WaitReady()
	sent := func(r testenv.AdminRequest) bool { return r.Method == http.MethodPut && r.Status/100 == 2 }
	if writes := s.admin.Writes(s.path("Function")); !slices.ContainsFunc(writes, sent) {
		t.Errorf("the function is Ready with another's code, after the writes %v", writes)
	}
	s.expectQuiet(function)
}

func TestAnEditOfMetadataWhileTheWorkerAnswersSendsNothingAgain(t *testing.T) {
	s := newScene(t)
	s.grant("Function")
	proxy, function := testenv.StartProxy(t, stack.Pulsar), s.Object(testenv.APIVersion, "Function", "function")
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodGet {
			return nil
		}
		return testenv.Before(func() {
			if err := function.TryPatch("metadata: {labels: {edit: " + testenv.UniqueName() + "}}"); err != nil {
				t.Error(err)
			}
		})
	})
	s.token("provider", testenv.Superuser)
	s.config(proxy.URL, "")
	first := s.token("runs-as", "team")
	s.expectTokens(s.applyOnConfig("Function", ownToken), "Function", first)

	s.expectTokens(function.Edit("jar: builtin://other"), "Function", first, first)
	second := s.token("runs-as", "team")
	s.expectTokens(function, "Function", first, first, second)
	if writes := s.admin.Writes(s.path("Function")); len(writes) != 3 {
		t.Errorf("the writes were %v, want a create and two updates", writes)
	}
}

func TestLogNamesEveryFieldOfAnUpdateWhoseAnswerWasLost(t *testing.T) {
	s := newScene(t)
	proxy := testenv.StartProxy(t, stack.Pulsar)
	s.token("provider", testenv.Superuser)
	s.config(proxy.URL, "")
	function := s.applyOnConfig("Function", "userConfig: {suffix: -a}").WaitReady()
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method == http.MethodGet {
			return nil
		}
		return testenv.DropReply
	})
	function.Edit("maxMessageRetries: 3, userConfig: {suffix: -b}")
	if line := stack.Provider.WaitLine(function, "WriteIncomplete maxMessageRetries"); !slices.Equal(line.OtherFields, []string{"userConfig"}) {
		t.Errorf("the log has %+v, want userConfig among the other fields", line)
	}
	proxy.Heal()
	s.admin.WaitFor(s.path("Function"), "{maxMessageRetries: 3, userConfig: {suffix: -b}}")
}
