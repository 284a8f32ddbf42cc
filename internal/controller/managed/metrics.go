package managed

import (
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/prometheus/client_golang/prometheus"
)

// Metrics are those of the managed resources. None has a label for each resource.
type Metrics struct {
	runtime *managed.MRMetricRecorder
	state   *statemetrics.MRStateMetrics
	repairs *prometheus.CounterVec
	blocked *prometheus.GaugeVec
	// waiting holds the resources that blocked counts.
	waiting sync.Map
}

// NewMetrics registers the metrics.
func NewMetrics(registry prometheus.Registerer) *Metrics {
	m := &Metrics{
		runtime: managed.NewMRMetricRecorder(),
		state:   statemetrics.NewMRStateMetrics(),
		repairs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "provider_pulsar_drift_repairs_total",
			Help: "Changes made behind the provider's back that it has undone.",
		}, []string{"kind", "policy"}),
		blocked: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "provider_pulsar_blocked_deletions",
			Help: "Resources whose deletion waits.",
		}, []string{"kind"}),
	}
	registry.MustRegister(m.runtime, m.state, m.repairs, m.blocked)
	return m
}

func (m *Metrics) setBlocked(w id, blocked bool) {
	if !blocked {
		if _, was := m.waiting.LoadAndDelete(w); was {
			m.blocked.WithLabelValues(w.kind).Dec()
		}
	} else if _, was := m.waiting.LoadOrStore(w, true); !was {
		m.blocked.WithLabelValues(w.kind).Inc()
	}
}
