package connectors_test

import (
	"regexp"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/compat"
)

func TestReleasedMetricsAreKept(t *testing.T) {
	s := newScene(t)
	// A series exists only once its event has happened.
	topic, limit := s.Managed("Topic", "orders", "namespace: $NS/shop, maxProducers: 3").WaitReady(), s.expand("persistent/$NS/shop/orders/maxProducers")
	topic.Reconcile(1)
	s.admin.Post(limit, "9")
	topic.WaitEvent("maxProducers", "9")
	topic.Delete().WaitGone()
	testenv.Eventually(t, func() error {
		return compat.Check(t, "metrics.yaml", metrics(stack.Provider.Metrics(t)))
	})
}

var (
	// The metrics that docs/monitoring.md names. The rest change with Go and controller-runtime.
	promised = regexp.MustCompile(`(?m)^# TYPE (provider_pulsar_\w+|crossplane_\w+|controller_runtime_reconcile_total|workqueue_depth) (\w+)\n(.*)`)
	label    = regexp.MustCompile(`[{,](\w+)="`)
)

// metrics lists the type and the labels of each metric on a page.
func metrics(page string) compat.Surface {
	surface := compat.Surface{}
	for _, match := range promised.FindAllStringSubmatch(page, -1) {
		item := compat.Item{Type: match[2]}
		for _, name := range label.FindAllStringSubmatch(match[3], -1) {
			item.Has = append(item.Has, name[1])
		}
		surface[match[1]] = item
	}
	return surface
}
