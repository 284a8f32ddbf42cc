package managed

import (
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/prometheus/client_golang/prometheus"
)

// Metrics are the metrics of managed resources. No label names a resource, so the number of series stays small.
type Metrics struct {
	runtime *managed.MRMetricRecorder
	state   *statemetrics.MRStateMetrics
	repairs *prometheus.CounterVec
	blocked *tally
	held    *tally
	// statePoll is how often state is counted.
	statePoll time.Duration
}

// NewMetrics registers the metrics.
func NewMetrics(registry prometheus.Registerer, statePoll time.Duration) *Metrics {
	m := &Metrics{
		statePoll: statePoll,
		runtime:   managed.NewMRMetricRecorder(),
		state:     statemetrics.NewMRStateMetrics(),
		repairs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "provider_pulsar_drift_repairs_total",
			Help: "Changes made behind the provider's back that it has undone.",
		}, []string{"kind", "policy"}),
		blocked: newTally("provider_pulsar_blocked_deletions", "Resources whose deletion waits."),
		held:    newTally("provider_pulsar_held_changes", "Changes that wait because they could lose messages."),
	}
	registry.MustRegister(m.runtime, m.state, m.repairs, m.blocked, m.held)
	return m
}

// A tally is a gauge, by kind, that sums one number for each resource.
type tally struct {
	*prometheus.GaugeVec
	shares sync.Map // id to int
}

func newTally(name, help string) *tally {
	return &tally{GaugeVec: prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"kind"})}
}

func (t *tally) set(resource id, share int) {
	stored, _ := t.shares.LoadAndDelete(resource)
	if share > 0 {
		t.shares.Store(resource, share)
	}
	if last, _ := stored.(int); last != share {
		t.WithLabelValues(resource.kind).Add(float64(share - last))
	}
}
