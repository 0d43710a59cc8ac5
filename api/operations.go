package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"hyraxtube/internal/operations"
)

// MetricsPath is outside the API's own paths, because Prometheus looks there by default.
const MetricsPath = "/metrics"

func (s *server) registerOperations() {
	huma.Register(s.spec, op("GET", "/operations", "getOperations", "Get the racks, phones, transfers and jobs (the hub's organiser)"), s.operations)
	s.router.Get(MetricsPath, s.metrics)
}

func (s *server) operations(ctx context.Context, _ *struct{}) (*reply[operations.Report], error) {
	report, err := s.library.Operations(ctx, caller(ctx))
	return respond(ctx, report, err)
}

func (s *server) metrics(w http.ResponseWriter, r *http.Request) {
	report, err := s.library.Operations(r.Context(), caller(r.Context()))
	if err != nil {
		writeProblem(w, r, err)
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(report, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}
