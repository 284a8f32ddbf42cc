package connectors_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const (
	ownToken  = "tokenSecretRef: {name: runs-as, key: token}"
	ownConfig = "providerConfigRef: {kind: ClusterProviderConfig, name: $NS}"
)

// token puts a new token into a Secret, with the line break that a file would give it.
func (s scene) token(secret, role string) string {
	s.t.Helper()
	token := stack.Pulsar.Token(s.t, role)
	s.Secret(secret, map[string]string{"token": token + "\n"})
	return token
}

// grant gives the role "team" the one action that a kind needs.
func (s scene) grant(kind string) {
	s.t.Helper()
	s.admin.Post("namespaces/"+s.Name+"/shop/permissions/team", `["`+strings.ToLower(kind)+`s"]`)
}

// config applies the config that ownConfig names. It has the token in the Secret "provider", and one allow rule.
func (s scene) config(url, rule string) {
	s.t.Helper()
	s.Apply(fmt.Sprintf(`{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: $NS}, spec: {webServiceURL: %q,
		credentials: {token: {secretRef: {namespace: $NS, name: provider, key: token}}}, allow: [{%s}]}}`, testenv.APIVersion, url, rule))
}

// applyOnConfig is apply for a resource that uses that config.
func (s scene) applyOnConfig(kind, more string) *testenv.Object {
	s.t.Helper()
	return s.Apply(s.manifest(kind, minimal[kind]+", "+more, ownConfig))
}

// waitTokens waits until the worker has been given exactly these tokens for the instances, in this order.
func (s scene) waitTokens(kind string, want ...string) {
	s.t.Helper()
	testenv.Eventually(s.t, func() error {
		got := worker.Tokens(s.t, s.Name+"/shop/"+strings.ToLower(kind))
		if len(got) < len(want) && slices.Equal(got, want[:len(got)]) {
			return fmt.Errorf("the worker has been given %d tokens, want %d", len(got), len(want))
		}
		if !slices.Equal(got, want) {
			s.t.Fatalf("the worker was given the tokens %q, want %q", got, want)
		}
		return nil
	})
}

// expectTokens is waitTokens for a resource that then comes to rest.
func (s scene) expectTokens(o *testenv.Object, kind string, want ...string) {
	s.t.Helper()
	s.waitTokens(kind, want...)
	s.expectQuiet(o.Reconcile(1).WaitReady())
	s.waitTokens(kind, want...)
}

func TestInstancesGetTheirOwnTokenAndItsSuccessors(t *testing.T) {
	for kind, configs := range map[string]string{"Sink": "configs", "Source": "configs", "Function": "userConfig"} {
		t.Run(kind, func(t *testing.T) {
			s := newScene(t)
			s.grant(kind)
			provider, first, second := s.token("provider", testenv.Superuser), s.token("runs-as", "team"), stack.Pulsar.Token(t, "team")
			s.config(stack.Pulsar.URL, "")
			o := s.applyOnConfig(kind, ownToken)
			defer o.Always(func(u *unstructured.Unstructured) error {
				text := fmt.Sprint(u.Object)
				if slices.ContainsFunc([]string{provider, first, second}, func(token string) bool { return strings.Contains(text, token) }) {
					return fmt.Errorf("it shows a token: %s", text)
				}
				return nil
			})()
			s.expectTokens(o, kind, first)

			s.Secret("runs-as", map[string]string{"token": second})
			s.expectTokens(o, kind, first, second)
			o.WaitEvent("UpdatedExternalResource", "the token in Secret runs-as")
			stack.Provider.ExpectRotation(o, "tokenSecretRef")

			t.Log("One update carries an edit and the removal of the field.")
			o.Edit("tokenSecretRef: null, " + configs + ": {a: 1}")
			s.expectTokens(o, kind, first, second, provider)
			if writes := s.admin.Writes(s.path(kind)); len(writes) != 3 {
				t.Errorf("the writes were %v, want a create and two updates", writes)
			}
			if page := stack.Provider.Metrics(t); strings.Contains(page, first) || strings.Contains(page, `"tokenSecretRef"`) {
				t.Errorf("the metrics show a token, or count it as drift:\n%s", page)
			}
		})
	}
}

func TestNoOtherUpdateStoresTheProvidersToken(t *testing.T) {
	s := newScene(t)
	s.grant("Sink")
	token := s.token("runs-as", "team")
	sink := s.apply("Sink", ownToken+", configs: {a: 1}").WaitReady()
	sink.Edit("configs: {a: 2}").WaitReady()
	s.byHand(http.MethodPut, "Sink", `{"configs": {"a": 3}}`)
	sink.WaitEvent("DriftRepaired", "configs")
	s.expectTokens(sink, "Sink", token, token, token)

	t.Log("A delete needs no token of the sink's own, even if it takes an update.")
	s.Object("v1", "Secret", "runs-as").Delete().WaitGone()
	sink.WaitFor("Ready=False", "SecretMissing")
	if workerMerges {
		// This worker cannot turn cleanupSubscription off again.
		sink.Edit("cleanupSubscription: true")
	} else {
		s.byHand(http.MethodPut, "Sink", `{"cleanupSubscription": true}`)
	}
	sink.Delete().WaitGone()
	s.waitTokens("Sink", token, token, token)
	updates := slices.DeleteFunc(s.admin.Writes(s.path("Sink")), func(r testenv.AdminRequest) bool { return r.Method != http.MethodPut })
	if len(updates) != 3 || s.admin.Exists(s.path("Sink")) {
		t.Errorf("the updates were %v, want a third before the sink is deleted", updates)
	}
}

func TestAnUnusableTokenIsReportedAndNothingTakesItsPlace(t *testing.T) {
	s := newScene(t)
	source := s.apply("Source", ownToken+", configs: {a: 1}")
	source.WaitFor("Ready=False", "SecretMissing", "tokenSecretRef", "does not exist")
	for _, value := range []string{" \n", testenv.Secret("first-of-two-lines") + "\nX-Role: admin"} {
		s.Secret("runs-as", map[string]string{"token": value})
		source.Reconcile(2).WaitFor("Ready=False", "SecretMissing", "must hold a token")
	}
	if writes := s.admin.Writes(s.path("Source")); len(writes) > 0 {
		t.Errorf("without a token there were the writes %v", writes)
	}
	s.grant("Sink")
	token := s.token("runs-as", "team")
	source.WaitFor("Ready=False", "Forbidden", "needs the action sources on the namespace "+s.Name+"/shop")
	s.grant("Source")
	source.WaitReady()

	t.Log("An edit waits for the token.")
	s.Secret("runs-as", map[string]string{"token": ""})
	source.WaitFor("Ready=False", "SecretMissing")
	source.Edit("configs: {a: 2}").WaitFor("Ready=False", "SecretMissing")
	s.token("runs-as", "stranger")
	source.WaitFor("Ready=False", "Forbidden", "needs the action sources")
	s.expect("Source", "{configs: {a: 1}}")
	s.Secret("runs-as", map[string]string{"token": token})
	s.expectTokens(source, "Source", token, token)
	s.expect("Source", "{configs: {a: 2}}")
}

func TestARefusedEditDoesNotHoldBackARotation(t *testing.T) {
	s := newScene(t)
	s.grant("Function")
	upload(t, s.Name+"/shop/code/v1")
	first := s.token("runs-as", "team")
	function := s.Apply(s.manifest("Function", "inputs: [$NS/shop/in], jar: function://$NS/shop/code@v1, "+ownToken))
	if testenv.PulsarAtLeast(5) {
		function.WaitFor("Ready=False", "Forbidden", "needs the action packages")
		s.admin.Post("namespaces/"+s.Name+"/shop/permissions/team", `["functions", "packages"]`)
	}
	function.WaitReady().Edit("jar: function://$NS/shop/code@v2").WaitFor("Ready=False", "Refused", "jar")
	second := s.token("runs-as", "team")
	s.waitTokens("Function", first, second)
	function.Reconcile(2).WaitFor("Ready=False", "Refused", "jar")

	upload(t, s.Name+"/shop/code/v2")
	s.expectTokens(function, "Function", first, second, second)
}

func TestARotatedConfigTokenReachesOnlyWhatWasGivenTheOldOne(t *testing.T) {
	s := newScene(t)
	s.grant("Sink")
	first := s.token("provider", testenv.Superuser)
	s.config(stack.Pulsar.URL, "")
	s.byHand(http.MethodPost, "Sink", `{"archive": "builtin://test", "inputs": ["$NS/shop/in"]}`)
	adopted, created := s.applyOnConfig("Sink", "configs: {a: 1}").WaitReady(), s.applyOnConfig("Source", "").WaitReady()

	second := s.token("provider", testenv.Superuser)
	s.expectTokens(created, "Source", first, second)
	s.expectTokens(adopted, "Sink", "none")

	own := s.token("runs-as", "team")
	s.expectTokens(adopted.Edit(ownToken), "Sink", "none", own)
	third := s.token("provider", testenv.Superuser)
	s.expectTokens(created, "Source", first, second, third)
	s.expectTokens(adopted, "Sink", "none", own)
}

// It is serial, since it restarts the provider.
func TestARotationOutlastsACrash(t *testing.T) {
	s := newSerialScene(t)
	s.grant("Source")
	proxy := testenv.StartProxy(t, stack.Pulsar)
	s.token("provider", testenv.Superuser)
	s.config(proxy.URL, "")
	first := s.token("runs-as", "team")
	source := s.applyOnConfig("Source", ownToken).WaitReady()
	// crashAt has the provider killed once the worker has answered the first call that matches.
	crashAt := func(matches func(*http.Request) bool) (await func()) {
		reached, killed := make(chan struct{}, 1), make(chan struct{})
		proxy.Inject(func(r *http.Request) testenv.Fault {
			if !matches(r) {
				return nil
			}
			proxy.Heal()
			return testenv.Then(func() {
				reached <- struct{}{}
				select {
				case <-killed:
				case <-t.Context().Done():
				}
			})
		})
		return func() {
			testenv.Eventually(t, func() error {
				if len(reached) == 0 {
					return fmt.Errorf("%s has not made the call", source)
				}
				return nil
			})
			stack.Provider.Kill()
			close(killed)
		}
	}

	t.Log("The provider dies while it waits for the instances to restart.")
	crashed := crashAt(func(r *http.Request) bool {
		return strings.HasSuffix(r.URL.Path, "/status") && len(worker.Tokens(t, s.Name+"/shop/source")) == 2
	})
	second := s.token("runs-as", "team")
	crashed()
	stack.Provider.Start(t)
	s.expectTokens(source, "Source", first, second)

	t.Log("It dies before it has the worker's answer, and the Secret is put back meanwhile.")
	crashed = crashAt(func(r *http.Request) bool { return r.Method == http.MethodPut })
	third := s.token("runs-as", "team")
	crashed()
	s.Secret("runs-as", map[string]string{"token": second})
	stack.Provider.Start(t)
	s.expectTokens(source, "Source", first, second, third, second)
}

func TestATokenThatTheBrokerDoesNotAcceptIsNamed(t *testing.T) {
	s := newScene(t)
	proxy, token := testenv.StartProxy(t, stack.Pulsar), s.token("runs-as", "team")
	// This suite's broker would let the caller in as anonymous.
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Header.Get("Authorization") == "Bearer "+token {
			return testenv.Page(http.StatusUnauthorized)
		}
		return nil
	})
	s.token("provider", testenv.Superuser)
	s.config(proxy.URL, "")
	sink := s.applyOnConfig("Sink", ownToken)
	sink.WaitFor("Ready=False", "Unauthenticated", "the token in Secret runs-as")
	sink.Delete().WaitGone()
	s.waitTokens("Sink")
}

func TestALimitCanRequireAnOwnToken(t *testing.T) {
	s := newScene(t)
	provider := s.token("provider", testenv.Superuser)
	s.config(stack.Pulsar.URL, "")
	source := s.applyOnConfig("Source", "configs: {a: 1}").WaitReady()

	const limit = "limits: {requireOwnToken: true}"
	s.config(stack.Pulsar.URL, limit)
	source.WaitFor("Ready=False", "OverLimit", "tokenSecretRef", "requireOwnToken")
	source.Edit("configs: {a: 2}").WaitFor("Ready=False", "OverLimit")
	s.token("provider", testenv.Superuser)
	sink := s.applyOnConfig("Sink", "")
	sink.WaitFor("Ready=False", "OverLimit", "requireOwnToken")
	source.Reconcile(2)
	if writes := s.admin.Writes("/" + s.Name + "/"); len(writes) != 1 {
		t.Errorf("the writes were %v, want only the source's create", writes)
	}

	config := fmt.Sprintf("{apiVersion: %s, kind: ClusterProviderConfig, metadata: {name: $NS}, spec: {webServiceURL: %q, allow: [{%s}]}}",
		testenv.APIVersion, stack.Pulsar.URL, limit)
	for _, kind := range []string{"Source", "Sink"} {
		if out := s.diff(2, config, s.manifest(kind, minimal[kind]+", configs: {a: 2}", ownConfig)); !strings.Contains(out, "requireOwnToken") {
			t.Errorf("diff does not name the limit:\n%s", out)
		}
	}
	s.diff(1, config, s.manifest("Sink", minimal["Sink"]+", "+ownToken, ownConfig))

	s.grant("Sink")
	own := s.token("runs-as", "team")
	sink.Edit(ownToken).WaitReady()
	sink.Edit("tokenSecretRef: null").WaitFor("Ready=False", "OverLimit")
	s.expectTokens(sink.Edit(ownToken), "Sink", own)
	if source.Delete().WaitGone(); s.admin.Exists(s.path("Source")) {
		t.Error("the worker still has the source")
	}
	s.waitTokens("Source", provider)
}

func TestDiffShowsAChangeOfToken(t *testing.T) {
	s := newScene(t)
	s.byHand(http.MethodPost, "Source", `{"archive": "builtin://test", "topicName": "$NS/shop/in"}`)
	without, with := s.manifest("Source", minimal["Source"]), s.manifest("Source", minimal["Source"]+", "+ownToken)
	secret := "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: runs-as}, stringData: {token: hunter2}}"
	for _, c := range []struct {
		base, now, want string
		status          int
	}{
		{with, with + secret, "the worker does not show its token", 0},
		{without, with, "tokenSecretRef: another token -> the token in Secret runs-as", 1},
		{with + secret, without, "runs with all the rights of the provider", 1},
		{with, s.manifest("Source", minimal["Source"]+", parallelism: 1, "+ownToken) + secret, "1 unchanged", 0},
	} {
		file := func(text string) string {
			return testenv.WriteFile(t, filepath.Join(t.TempDir(), "all.yaml"), s.expand("# Manifests.\n"+text))
		}
		cmd := exec.CommandContext(t.Context(), commandLine, "diff", "--url", stack.Pulsar.URL, "--base", file(c.base), file(c.now))
		cmd.Env = []string{}
		out, _ := cmd.CombinedOutput() // The status is checked below.
		if text := string(out); cmd.ProcessState.ExitCode() != c.status || !strings.Contains(text, c.want) || strings.Contains(text, "hunter") {
			t.Errorf("diff ends with %v, want status %d, %q and no token:\n%s", cmd.ProcessState, c.status, c.want, out)
		}
	}
}
