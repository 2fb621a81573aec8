"""Prints the metric families of a scrape, read with the parser that Datadog's check uses."""

import json
import sys

from prometheus_client.parser import text_fd_to_metric_families

json.dump(
    {
        family.name: {
            "type": family.type,
            "labels": sorted({label for sample in family.samples for label in sample.labels}),
        }
        for family in text_fd_to_metric_families(sys.stdin)
        if family.samples
    },
    sys.stdout,
)
