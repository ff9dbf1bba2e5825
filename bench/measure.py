"""Prints each measure of docs/performance.md. Name some to take only those. `bench/run` starts this."""

import sys

from checkpoints import checkpoints
from model import model
from suites import built_in, packages, sandbox, scale, share, start_up, usual

MEASURES = {
    measure.__name__: measure
    for measure in (usual, share, model, packages, built_in, start_up, checkpoints, sandbox, scale)
}

for chosen in sys.argv[1:] or MEASURES:
    for line in MEASURES[chosen]():
        print(f"{chosen:12} {line}", flush=True)
