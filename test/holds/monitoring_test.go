package holds

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/monitoring"
)

// scrape returns the provider's series, and the broker's for the topics in shop.
func (s *scene) scrape() monitoring.Scrape {
	return slices.Concat(
		monitoring.Scraped("provider-pulsar", stack.Provider.Metrics(s.t), ""),
		monitoring.Scraped("broker", s.admin.Get("/metrics/"), "://"+s.shop+"/"))
}

// waitAlerts waits until these alerts on the topics in shop, and no others, would fire. Each is its name and the topic's.
func (s *scene) waitAlerts(alerts ...string) {
	s.t.Helper()
	var want []string
	for _, alert := range alerts {
		name, topic, _ := strings.Cut(alert, " ")
		want = append(want, fmt.Sprintf(`{alertname=%q, cluster="standalone", namespace=%q, topic="persistent://%s/%s"}`, name, s.shop, s.shop, topic))
	}
	const firing = `group by (alertname, cluster, namespace, topic) (ALERTS{alertstate="firing", topic!=""})`
	testenv.Eventually(s.t, func() error { return s.scrape().Gives(s.t, map[string][]string{firing: want}) })
}

func TestAlertsAndPanelsWorkOnWhatIsServed(t *testing.T) {
	s := newScene(t)
	const refusing = "backlogQuotaRetentionPolicy: producer_exception, "
	quotas := map[string]string{
		"full":     refusing + "backlogQuotaLimitSize: 1Ki",
		"old":      "backlogQuotaRetentionPolicy: producer_request_hold, backlogQuotaLimitTime: 1s",
		"roomy":    refusing + "backlogQuotaLimitSize: 1Gi, backlogQuotaLimitTime: 1d",
		"evicting": "backlogQuotaRetentionPolicy: consumer_backlog_eviction, backlogQuotaLimitSize: 1Ki",
		"unread":   "",
	}
	topics := map[string]*testenv.Object{}
	for name, quota := range quotas {
		s.admin.Put(s.path(name), "")
		s.admin.Put(s.path(name, "subscription/billing"), "")
		s.publish(name, stored, 100)
		// The broker is to disconnect this producer, or to let it stay.
		s.app.Producer(s.shop + "/" + name)
		topics[name] = s.Managed("Topic", name, inShop+", "+quota)
	}
	s.app.Consumer(s.shop+"/roomy", "billing")
	s.app.Consumer(s.shop+"/evicting", "billing")
	s.app.Consumer("non-persistent://"+s.shop+"/live", "billing")
	for _, topic := range topics {
		topic.WaitReady()
	}
	s.waitAlerts("PulsarTopicAtSizeQuota full", "PulsarTopicAtTimeQuota old",
		"PulsarBacklogWithoutConsumer full", "PulsarBacklogWithoutConsumer old", "PulsarBacklogWithoutConsumer unread")
	for name := range quotas {
		err := s.app.TryProducer(s.shop + "/" + name)
		if refused := err != nil && strings.Contains(err.Error(), "ProducerBlockedQuotaExceeded"); refused != (name == "full" || name == "old") || !refused && err != nil {
			t.Errorf("a new producer of %s gets %v", name, err)
		}
	}

	t.Log("A series of the provider exists only once its event has happened: so drift, hold a change, and block a deletion.")
	s.admin.Post(s.path("roomy", "backlogQuota"), `{"limitSize": 2000000000, "limitTime": -1, "policy": "producer_exception"}`)
	topics["roomy"].WaitEvent("DriftRepaired")
	s.Managed("Topic", "unread", inShop+", changeGuard: Always, messageTTL: 1h").WaitFor("Ready=False", "ChangeHeld")
	topics["roomy"].Delete().WaitFor("Ready=False", "DeletionBlocked")
	panels := monitoring.Panels(t)
	drawn := map[string][]string{}
	for _, panel := range panels {
		drawn["count("+panel.Expr+")"] = []string{"{}"}
	}
	testenv.Eventually(t, func() error {
		scrape := s.scrape()
		for _, query := range slices.Concat(monitoring.Alerts(t), panels) {
			if err := scrape.Serves(query); err != nil {
				return err
			}
		}
		return scrape.Gives(t, drawn)
	})
	if strings.Contains(stack.Provider.Metrics(t), s.Name) {
		t.Errorf("a metric of the provider has a label with the name %s", s.Name)
	}

	t.Log("Once the consumers have caught up, the alerts end and producers are let in.")
	for _, name := range []string{"full", "old", "unread"} {
		s.app.Drain(s.shop+"/"+name, "billing", stored)
	}
	s.waitAlerts()
	testenv.Eventually(t, func() error { return s.app.TryProducer(s.shop + "/full") })
	testenv.Eventually(t, func() error { return s.app.TryProducer(s.shop + "/old") })
}
