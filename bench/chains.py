#!/usr/bin/env python3
"""Times knightwalk against Storm on real chains, in CPU time on one thread.

Usage: bench/chains.py build-dev MODELS [crowds | nand]. The folder MODELS holds crowds.prism and
nand.prism, of the Quantitative Verification Benchmark Set. It needs stormpy 2 and the target
knightwalk_solve_time, and takes about four minutes.
"""

import functools
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import stormpy

#: The constants, the target and the horizons. No walk on nand reaches it within 1,000 steps.
MODELS = {
    "crowds": ("TotalRuns=5,CrowdSize=20", "observe0>1", ["200", "inf"]),
    "nand": ("N=40,K=4", "s=4 & z/N<0.1", ["1000", "2000", "inf"]),
}
WALKS = {"crowds": 1_000_000, "nand": 100_000}


def build_states(source: Path, constants: str, target: str, folder: str) -> Any:
    labelled = Path(folder, source.name)
    labelled.write_bytes(source.read_bytes() + f'\nlabel "goal" = {target};\n'.encode())
    program, _ = stormpy.instantiate_constants(stormpy.parse_prism_program(labelled), constants)
    return stormpy.build_model(program, stormpy.parse_properties('P=? [F "goal"]', program))


def export(model: Any, path: Path) -> None:
    options = stormpy.io.DirectEncodingExporterOptions()
    options.output_precision = 17
    stormpy.io.export_to_drn(model, path, options=options)


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of three runs, or of one that takes over ten seconds; and the result."""
    times: list[float] = []
    while len(times) < 3 and min(times, default=0) < 10:
        before = time.process_time()
        result = call()
        times.append(time.process_time() - before)
    return min(times), result


def by_storm(model: Any, steps: str) -> float:
    formula = stormpy.parse_property(f'P=? [F{"" if steps == "inf" else "<=" + steps} "goal"]')
    result = stormpy.model_checking(model, formula, only_initial_states=True,
                                    environment=stormpy.environments.sound())
    return float(result.get_value(model.initial_states[0]))


def show(work: str, theirs: tuple[float, float], line: str, tolerance: float) -> None:
    seconds, value = map(float, line.split())
    if not math.isclose(value, theirs[1], rel_tol=tolerance):
        sys.exit(f"{work}: knightwalk gives {value!r}, and the other {theirs[1]!r}")
    print(f"{work}: {seconds:.3g} s against {theirs[0]:.3g} s, {theirs[0] / seconds:.3g} times as "
          f"fast; {value:.16g} against {theirs[1]:.16g}", flush=True)


def compare(build: Path, models: Path, name: str) -> None:
    constants, target, horizons = MODELS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.drn")
        source = models / f"{name}.prism"
        seconds, model = timed(lambda: build_states(source, constants, target, folder))
        listing, walkers, by_hand = subprocess.check_output(
            [build / "bench/knightwalk_solve_time", name, source, "inf", constants, target,
             str(WALKS[name])], text=True).splitlines()
        show(f"{name}, listing the states", (seconds, model.nr_states), listing, 0)
        loop_seconds, share = map(float, by_hand.split())
        # That is over six standard errors.
        show(f"{name}, walkers against a loop by hand", (loop_seconds, share), walkers, 0.03)
        export(model, path)
        reading, *solving = subprocess.check_output(
            [build / "bench/knightwalk_solve_time", "chain", path, ",".join(horizons)],
            text=True).splitlines()
        seconds, model = timed(lambda: stormpy.build_model_from_drn(path))
    show(f"{name}, reading the transitions", (seconds, model.nr_transitions), reading, 0)
    for steps, line in zip(horizons, solving, strict=True):
        # Storm's sound solver promises six digits.
        show(f"{name}, {steps} steps", timed(functools.partial(by_storm, model, steps)), line,
             2e-6 if steps == "inf" else 1e-11)


if __name__ == "__main__":
    for chosen in sys.argv[3:] or MODELS:
        compare(Path(sys.argv[1]), Path(sys.argv[2]), chosen)
