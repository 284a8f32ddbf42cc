//go:build e2e

package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/pulsar-client-go/pulsar"
	pulsarlog "github.com/apache/pulsar-client-go/pulsar/log"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

const (
	platformGroup = crossplane.PlatformGroup
	platformAPI   = platformGroup + "/v1alpha1"
)

// A team is a Kubernetes namespace that may serve itself.
type team struct {
	*testenv.Namespace

	t        *testing.T
	platform *platform
	admin    testenv.Admin
	// space is its Pulsar namespace.
	space string
}

func (p *platform) newTeam(t *testing.T) *team {
	t.Helper()
	n := p.kube.NewNamespace(t)
	n.Object("v1", "Namespace", n.Name).Patch("metadata: {labels: {pulsar: self-service}}")
	return &team{Namespace: n, t: t, platform: p, admin: p.pulsar.Admin(t), space: "acme/" + n.Name}
}

func (p *platform) newTeamWithSpace(t *testing.T) *team {
	t.Helper()
	team := p.newTeam(t)
	team.example("teamspace").WaitReady()
	return team
}

func (m *team) example(name string) *testenv.Object {
	m.t.Helper()
	return m.Apply(testenv.ReadFile(m.t, testenv.Path(m.t, "configuration", "examples", name+".yaml")))
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", platformAPI, kind, name, spec)
}

func (m *team) stream(kind, name, spec string) *testenv.Object {
	m.t.Helper()
	return m.Apply(manifest(kind, name, spec))
}

// waitProblem waits until an XR or claim is not Ready, and says text of one of its parts.
func waitProblem(t *testing.T, o *testenv.Object, text string) {
	t.Helper()
	// Core gives a function's condition no observedGeneration, which WaitFor needs.
	testenv.Eventually(t, func() error {
		if c := o.Condition("PartsReady"); c.Status != "False" || !strings.Contains(c.Message, text) {
			return fmt.Errorf("%s does not say %q: %s", o, text, o.Field("status.conditions"))
		}
		return nil
	})
	o.WaitFor("Ready=False")
}

// topic is the admin path of one of the team's topics.
func (m *team) topic(name string) string { return "persistent/" + m.space + "/" + name }

// objects lists what the team has applied, and all that was made for it.
func (m *team) objects() []unstructured.Unstructured {
	m.t.Helper()
	var all []unstructured.Unstructured
	for apiVersion, kinds := range map[string][]string{
		platformAPI:        {"TeamSpace", "EventStream", "EventStreamClaim", "XEventStream", "StreamConsumer", "TopicArchive"},
		testenv.APIVersion: {"Namespace", "Topic", "Grant", "Subscription", "Sink", "ProviderConfigUsage"},
		"v1":               {"Secret"},
	} {
		for _, kind := range kinds {
			var scope client.ListOption = client.InNamespace(m.Name)
			if kind == "XEventStream" {
				scope = client.MatchingLabels{"crossplane.io/claim-namespace": m.Name}
			}
			var list unstructured.UnstructuredList
			list.SetAPIVersion(apiVersion)
			list.SetKind(kind + "List")
			testenv.Check(m.t, m.platform.kube.Client.List(context.Background(), &list, scope))
			all = append(all, list.Items...)
		}
	}
	return all
}

// parts are the managed resources of one kind.
func (m *team) parts(kind string) []*testenv.Object {
	m.t.Helper()
	var found []*testenv.Object
	for _, o := range m.objects() {
		if o.GetKind() == kind {
			found = append(found, m.Object(testenv.APIVersion, kind, o.GetName()))
		}
	}
	return found
}

// deleteLateParts ends a race of Crossplane's own. If it is composing an XR that is deleted in the foreground, it applies
// again the parts that have just gone, and the garbage collector never comes back for those.
func (m *team) deleteLateParts(kind, name string) {
	m.t.Helper()
	testenv.Eventually(m.t, func() error {
		all := m.objects()
		i := slices.IndexFunc(all, func(o unstructured.Unstructured) bool {
			return o.GetKind() == kind && strings.HasPrefix(o.GetName(), name)
		})
		if i < 0 {
			return nil
		}
		xr := &all[i]
		if xr.GetDeletionTimestamp() == nil || slices.Contains(xr.GetFinalizers(), "composite.apiextensions.crossplane.io") {
			return fmt.Errorf("the deletion of %s %s has not reached Crossplane", kind, xr.GetName())
		}
		for _, part := range m.objects() {
			if created := part.GetCreationTimestamp(); metav1.IsControlledBy(&part, xr) && !created.Before(xr.GetDeletionTimestamp()) {
				testenv.Check(m.t, client.IgnoreNotFound(m.platform.kube.Client.Delete(context.Background(), &part)))
			}
		}
		return nil
	})
}

// waitNothingLeft waits until neither Kubernetes nor the broker has anything of the team.
func (m *team) waitNothingLeft() {
	m.t.Helper()
	testenv.Eventually(m.t, func() error {
		var left strings.Builder
		for _, o := range m.objects() {
			fmt.Fprintf(&left, "\n  %s %s %v: %v", o.GetKind(), o.GetName(), o.GetFinalizers(), o.Object["status"])
		}
		if left.Len() > 0 {
			return fmt.Errorf("left behind:%s", &left)
		}
		return nil
	})
	if m.admin.Exists("namespaces/" + m.space) {
		m.t.Errorf("the broker still has %s", m.space)
	}
}

// An app is a real client that knows nothing but a connection Secret and its role's token.
type app struct {
	t      *testing.T
	client pulsar.Client
	topic  string
}

func (m *team) secretValue(secret, key string) string {
	m.t.Helper()
	value, err := base64.StdEncoding.DecodeString(m.Object("v1", "Secret", secret).Field("data[" + key + "]"))
	testenv.Check(m.t, err)
	return string(value)
}

func (m *team) app(secret, role string) app {
	m.t.Helper()
	return m.connect(secret, pulsar.NewAuthenticationToken(m.platform.pulsar.Token(m.t, role)))
}

func (m *team) connect(secret string, credentials pulsar.Authentication) app {
	m.t.Helper()
	connection, err := pulsar.NewClient(pulsar.ClientOptions{
		URL:              m.secretValue(secret, "brokerServiceURL"),
		Authentication:   credentials,
		OperationTimeout: testenv.Patience,
		Logger:           pulsarlog.DefaultNopLogger(),
	})
	testenv.Check(m.t, err)
	m.t.Cleanup(connection.Close)
	return app{t: m.t, client: connection, topic: m.secretValue(secret, "topic")}
}

func (a app) trySend(text string) error {
	producer, err := a.client.CreateProducer(pulsar.ProducerOptions{Topic: a.topic})
	if err != nil {
		return err
	}
	defer producer.Close()
	_, err = producer.Send(a.t.Context(), &pulsar.ProducerMessage{Payload: []byte(text)})
	return err
}

func (a app) send(text string) {
	a.t.Helper()
	testenv.Check(a.t, a.trySend(text))
}

func (a app) trySubscribe(subscription string) (pulsar.Consumer, error) {
	return a.client.Subscribe(pulsar.ConsumerOptions{Topic: a.topic, SubscriptionName: subscription, AckWithResponse: true})
}

// receive takes one message, which must be want, and disconnects.
func (a app) receive(subscription, want string) {
	a.t.Helper()
	consumer, err := a.trySubscribe(subscription)
	testenv.Check(a.t, err)
	defer consumer.Close()
	message := next(a.t, consumer)
	if got := string(message.Payload()); got != want {
		a.t.Errorf("%s received %q, want %q", subscription, got, want)
	}
	testenv.Check(a.t, consumer.Ack(message))
}

func next(t *testing.T, consumer pulsar.Consumer) pulsar.Message {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	message, err := consumer.Receive(ctx)
	testenv.Check(t, err)
	return message
}

func wantError(t *testing.T, what string, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s: got %v, want an error with %q", what, err, text)
	}
}
