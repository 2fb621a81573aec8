package lab

import "slices"

// Exporter is a running `control-plane-exporter serve`.
type Exporter struct {
	*Process
	Addr string
	URL  string
}

// StartExporter starts the exporter and waits until it is healthy, which needs no API server.
func (l *Lab) StartExporter(kubeconfig string, flags ...string) *Exporter {
	l.t.Helper()
	addr := l.FreeAddr()
	return &Exporter{Addr: addr, URL: "http://" + addr, Process: l.Start(Command{
		Path:  Binary(l.t),
		Args:  slices.Concat([]string{"serve", "--kubeconfig=" + kubeconfig, "--web.listen-address=" + addr}, flags),
		Ready: Client{}.Answers("http://" + addr + "/-/healthy"),
	})}
}

// WaitSynced waits for /-/ready.
func (e *Exporter) WaitSynced() {
	e.t.Helper()
	Wait(e.t, "the exporter to be ready", Client{}.Answers(e.URL+"/-/ready"))
}

// Metrics scrapes the exporter.
func (e *Exporter) Metrics() Samples {
	e.t.Helper()
	samples, err := Client{}.Scrape(e.URL + "/metrics")
	Must(e.t, err)
	return samples
}

// WaitMetrics waits for a scrape that passes Samples.Has, and returns it.
func (e *Exporter) WaitMetrics(lines ...string) Samples {
	e.t.Helper()
	var samples Samples
	Wait(e.t, "the exporter's metrics", func() error {
		samples = e.Metrics()
		return samples.Has(lines...)
	})
	return samples
}

// Targets reads /sd with a query, which is empty or starts with "?".
func (e *Exporter) Targets(query string) ([]Target, error) {
	return Client{}.Targets(e.URL + "/sd" + query)
}
