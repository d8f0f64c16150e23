"""Measure Landlord War beside its peers, and print a Markdown table."""

import argparse
import gc
import tempfile
from pathlib import Path

import uvloop

from benchmarks import report
from benchmarks.figures import PARTS, BenchmarkRun


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seconds", type=float, default=6, help="length of one measurement")
    parser.add_argument("--rounds", type=int, default=3, help="measurements behind each median")
    parser.add_argument("--plot", type=Path, help="where to draw the CPU for a move")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.seconds <= 0 or options.rounds <= 0:
        parser.error("--seconds and --rounds must be above 0")
    # A garbage collection in this process would be measured as server latency.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    print(f"{report.machine()}\n\n{report.HEADER}", flush=True)
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        run = BenchmarkRun(Path(scratch), options.seconds, options.rounds)
        for part in options.parts or PARTS:
            figures += (measured := uvloop.run(PARTS[part](run)))
            print("\n".join(map(report.row, measured)), flush=True)
    if options.plot:
        report.plot(figures, options.plot)


main()
