package clients

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

var (
	requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "provider_pulsar_admin_requests_total",
		Help: `Requests to Pulsar's admin API, by HTTP status. The code is "error" where no whole answer came.`,
	}, []string{"method", "code"})
	durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "provider_pulsar_admin_request_duration_seconds",
		Help:    "Time from sending a request to Pulsar's admin API until the end of its answer.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30},
	}, []string{"method"})
)

// Collectors returns the metrics of all connections.
func Collectors() []prometheus.Collector { return []prometheus.Collector{requests, durations} }

func observe(method string, status int, took time.Duration) {
	code := "error"
	if status != 0 {
		code = strconv.Itoa(status)
	}
	requests.WithLabelValues(method, code).Inc()
	durations.WithLabelValues(method).Observe(took.Seconds())
}
