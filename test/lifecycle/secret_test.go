package lifecycle

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// waitKey waits until a Secret exists and has a value.
func (s *scene) waitKey(secret *testenv.Object, key, want string) {
	s.t.Helper()
	testenv.Eventually(s.t, func() error {
		if !secret.Exists() {
			return fmt.Errorf("%s does not exist", secret)
		}
		got, err := base64.StdEncoding.DecodeString(secret.Field("data." + key))
		if err == nil && string(got) != want {
			err = fmt.Errorf("%s has %s %q, want %q", secret, key, got, want)
		}
		return err
	})
}

func TestAConnectionSecretFollowsItsResource(t *testing.T) {
	s := newScene(t)
	s.admin.Put(s.ordersPath, "")
	first, second := s.Object("v1", "Secret", "first"), s.Object("v1", "Secret", "second")
	subscription := s.Managed("Subscription", "billing", onOrders, "writeConnectionSecretToRef: {name: first}").WaitReady()
	s.waitKey(first, "topic", "persistent://"+s.orders)
	s.waitKey(first, "webServiceURL", stack.Pulsar.URL)

	first.Patch("stringData: {subscription: edited}")
	s.waitKey(first, "subscription", "billing")
	first.Delete()
	s.waitKey(first, "subscription", "billing")

	subscription.Patch("spec: {writeConnectionSecretToRef: {name: second}}").WaitReady()
	s.waitKey(second, "subscription", "billing")
	first.WaitGone()

	// Those who would drain it still need to connect.
	s.admin.Publish(s.orders, 1)
	waitBlocked(subscription.Delete())
	s.waitKey(second, "subscription", "billing")
	subscription.Edit("deletionGuard: Clients").WaitGone()
	second.WaitGone()
}

func TestAConnectionSecretIsNeverTakenFromSomeoneElse(t *testing.T) {
	s := newScene(t)
	byHand := s.Secret("by-hand", map[string]string{"topic": "mine"})
	s.Managed("Topic", "orders", inShop, "writeConnectionSecretToRef: {name: orders}").WaitReady()
	for _, secret := range []string{"by-hand", "orders"} {
		topic := s.Managed("Topic", "wants-"+secret, inShop, "writeConnectionSecretToRef: {name: "+secret+"}")
		topic.WaitFor("Ready=False", "Conflict", "writeConnectionSecretToRef")
		topic.Delete().WaitGone()
	}
	s.waitKey(byHand, "topic", "mine")
	s.waitKey(s.Object("v1", "Secret", "orders"), "topic", "persistent://"+s.orders)
}
