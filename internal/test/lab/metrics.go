package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Sample is one value of a scrape or a query.
type Sample struct {
	Name   string
	Labels map[string]string
	Value  float64
}

// Samples is a whole scrape, or the result of a query.
type Samples []Sample

// Scrape reads the metrics at url.
func (c Client) Scrape(url string) (Samples, error) {
	body, err := c.Get(url)
	if err != nil {
		return nil, err
	}
	return ParseMetrics(string(body))
}

// ParseMetrics reads Prometheus' text format.
func ParseMetrics(text string) (Samples, error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	vector, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, slices.Collect(maps.Values(families))...)
	return fromVector(vector), err
}

// Select returns the samples that match a selector such as `up{job="kube-etcd"}`.
// It knows only equality, and labels left out are free. A malformed selector panics.
func (s Samples) Select(selector string) Samples {
	return s.matching(mustParse(selector + " 0"))
}

// Has checks each line, such as `up{job="kube-etcd"} 1`: exactly one sample matches it, with that value.
func (s Samples) Has(lines ...string) error {
	for _, line := range lines {
		want := mustParse(line)
		if got := s.matching(want); len(got) != 1 || got[0].Value != want.Value {
			return fmt.Errorf("want exactly one %s, have:\n%s", line, s.matching(Sample{Name: want.Name}))
		}
		if strings.HasPrefix(want.Name, "control_plane_") { // a misspelt label would match ""
			if err := s.checkSpelling(want); err != nil {
				return err
			}
		}
	}
	return nil
}

// Lacks checks that no sample matches any of the selectors, and that each names a real metric and real labels.
func (s Samples) Lacks(selectors ...string) error {
	for _, selector := range selectors {
		if err := s.checkSpelling(mustParse(selector + " 0")); err != nil {
			return err
		}
		if got := s.Select(selector); len(got) > 0 {
			return fmt.Errorf("want no %s, have:\n%s", selector, got)
		}
	}
	return nil
}

func (s Samples) String() string {
	lines := make([]string, len(s))
	for i, sample := range s {
		lines[i] = fmt.Sprintf("  %s%v %v", sample.Name, sample.Labels, sample.Value)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (s Samples) matching(want Sample) Samples {
	return slices.DeleteFunc(slices.Clone(s), func(sample Sample) bool {
		for name, value := range want.Labels {
			if sample.Labels[name] != value {
				return true
			}
		}
		return sample.Name != want.Name
	})
}

func mustParse(line string) Sample {
	samples, err := ParseMetrics(line + "\n")
	if err != nil || len(samples) != 1 {
		panic(fmt.Sprintf("%q is not one sample: %v", line, err))
	}
	return samples[0]
}

func fromVector(vector model.Vector) Samples {
	samples := make(Samples, len(vector))
	for i, sample := range vector {
		labels := map[string]string{}
		for name, value := range sample.Metric {
			labels[string(name)] = string(value)
		}
		samples[i] = Sample{Name: labels[model.MetricNameLabel], Labels: labels, Value: float64(sample.Value)}
		delete(labels, model.MetricNameLabel)
	}
	return samples
}
