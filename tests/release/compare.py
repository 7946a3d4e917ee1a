"""Holds the program and the library to what e799ccd printed: compare.py KNIGHTWALK PROGRAM.

Fields and CSV columns may be added, and sentences reworded; nothing else may change. With --record,
and both built from that commit, it writes the record and the stores instead.
"""
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
RECORD = HERE / "e799ccd.jsonl"
STORES = HERE.parent / "stores"
SENTENCES = {"message", "patterns", "why_no_slope", "unfit"}

LOPSIDED = "--board 4x5 --blocked 1,1 --moves=-1:0*2,1:2,0:-1,0:0 --start 2,3 --start uniform"
DOUBLED = "--solver 'while read -r n k r c; do echo 0.5; done'"
COMMANDS = [
    "exact --board 3,5x8 --steps 0,7,5000 --start a1 --start center",
    "exact 8 1e12 0 0",
    *(f"exact {LOPSIDED} --steps 3,40 --method {method}"
      for method in ("table", "memo", "simd", "fraction", "markov")),
    "exact 8 10 0 0 --digits 25 --threads 2",
    "exact 5 3 0 0 --distribution",
    "exact --board-file keypad.txt --steps 2 --start uniform",
    f"lifetime {LOPSIDED}",
    "lifetime 3 0 0 --moves 0:0",
    *(f"simulate {LOPSIDED} --steps 0,6,90 --method {method} --walks 100001 --seed 7"
      for method in ("auto", "reference", "walkers", "population", "splitting")),
    *(f"simulate 8 10 0 0 --walks 1e4 --interval {interval} --confidence 99%"
      for interval in ("clopper-pearson", "wilson", "agresti-coull", "jeffreys", "wald")),
    "simulate 8 1000 0 0",
    "simulate 60 100 30 30 --moves king --blocked '3,4 40,41'",
    "simulate 8 30 0 0 --replicates 3",
    "simulate --steps 5,60 --start corner --precision 1%",
    "simulate 8 10 0 0 --method walkers --precision 1e-4 --walks 1e5",
    f"validate {LOPSIDED} --steps 0,1,50 --show all --seed 3 --alpha 0.01",
    "validate 8 10 0 0 --method reference,walkers,population --walks walkers=1e5 --show all",
    "validate 8 10 0 0 --method walkers --resolve 5% --exact-method memo --tolerance 1e-10",
    "validate 8 100 0 0 --resolve 1e-10 --show unresolved",
    "validate 8 100 0 0 --method splitting --walks 100 --show all",
    "validate 8 40 0 0 --method walkers --abs-tolerance 1e-9",
    "validate --board 3..8 --steps 0..100 --plant rare-case-off",
    f"validate 3 0..1 0 0 {DOUBLED}",
    "validate 3 2 0 0 --solver 'exit 3' --timeout 5",
    "validate --answers answers.csv",
    "check --board 3,4x5 --steps 0..9",
    "check --quick --plant short-table --show none",
    "check --quick --plant stale-memo --fail-fast",
    "check 4 2 1 1 --method simd --show all",
    "check --answers answers.csv --show all",
    "check --answers answers.csv --abs-tolerance 0.01",
    f"check 3 0..1 0 0 {DOUBLED} --ask '{{k}}'",
    "check 3x4 5 0 1 --solver 'knightwalk exact {rows}x{cols} {k} {row} {col}'",
    "converge --method reference,walkers,population,splitting --walks 1e3..1e4 --replicates 5",
    "converge 8 100 0 0 --walks 1e3 --replicates 3 --interval wald --precision 5%",
    "power --plant tiny-cut,swapped-axes --walks 1e3,1e12 --replicates 2",
    "exact 8 10 8 0",
    "simulate 25 100 12 12 --method walkers --walks 1e18",
]
# The release wrote each of these stores, and a later version must finish and report it.
STORED = {
    "shard": "simulate --board 3..4 --start corner --steps 5,40 --precision 1%",
    "solver": f"validate 3 0..2 0 0 {DOUBLED}",
}
# The release misjudged the cost of this one, so only its own choice of walks finds the stored work.
MISJUDGED = "simulate 301 2000 150 150 --blocked 0,0 --store version-1-misjudged.jsonl"
OPTIONS = "simulate validate check converge power exact lifetime merge report".split()


def scripts():
    for command in COMMANDS:
        yield f"knightwalk {command} --format json"
    for command in COMMANDS[::3]:
        yield f"knightwalk {command} --format csv"
    for name, command in STORED.items():
        store = f"version-1-{name}.jsonl"
        yield f"knightwalk report {store} --format json"
        yield (f"knightwalk {command} --shard 2/2 --store rest >log; "
               f"knightwalk merge {store} rest --store all && knightwalk report all --format json")
        yield f"knightwalk {command} --store {store} --format json"
    yield "knightwalk report version-1-misjudged.jsonl --format json"
    yield f"knightwalk {MISJUDGED} --format json"
    yield from (f"knightwalk {command} --help" for command in OPTIONS)
    yield '"$PROGRAM"'


def run(script, environment):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(STORES, folder, dirs_exist_ok=True)
        Path(folder, "keypad.txt").write_text("...\n...\n...\n#.#\n")
        Path(folder, "answers.csv").write_text("n;k;r;c;p\n3;2;0;0;6,25%\n8;10;0;0;0,0174\n")
        ran = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, text=True,
                             capture_output=True)
    if script.endswith("json") and ran.stdout:
        printed = json.loads(ran.stdout)
        printed["run"] = dict.fromkeys(printed["run"], True)
    elif script.endswith("csv"):
        printed = list(csv.reader(ran.stdout.splitlines()))
    elif script.endswith("--help"):
        printed = dict.fromkeys(re.findall(r"(?:^  |,)(--[-a-z]+)", ran.stdout, re.M), True)
    else:
        printed = ran.stdout.splitlines()
    return {"script": script, "exit": ran.returncode, "printed": printed}


def differences(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{path}/{name} is gone"
            elif name not in SENTENCES or type(new[name]) is not type(value):
                yield from differences(value, new[name], f"{path}/{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from differences(*pair, f"{path}/{index}")
    elif old != new or type(old) is not type(new):
        yield f"{path} was {old!r:.300}, and is {new!r:.300}"


def as_released(old, new):
    """Cuts off the CSV columns that were added, and keeps the old wording in the others."""
    if old["script"].endswith("csv") and old["printed"] and new["printed"]:
        header = old["printed"][0]
        for result in (old, new):
            result["printed"][0] = result["printed"][0][:len(header)]
            result["printed"][1:] = [dict(zip(header, row)) for row in result["printed"][1:]]
    return old, new


def main(knightwalk, program, record=None):
    environment = dict(os.environ, PROGRAM=os.path.abspath(program),
                       PATH=f"{Path(knightwalk).absolute().parent}:{os.environ['PATH']}")
    if record == "--record":
        for name, command in STORED.items():
            store = STORES / f"version-1-{name}.jsonl"
            store.unlink(missing_ok=True)
            run(f"knightwalk {command} --shard 1/2 --store '{store}'", environment)
        run(f"cd '{STORES}' && knightwalk {MISJUDGED}", environment)
        RECORD.write_text("".join(json.dumps(run(each, environment)) + "\n" for each in scripts()))
        return 0
    assert list(differences({"a": [{"b": "1"}], "c": 1}, {"a": [{"b": 1, "d": 2}]})) == [
        "/a/0/b was '1', and is 1", "/c is gone"]
    released = [json.loads(line) for line in RECORD.read_text().splitlines()]
    assert [old["script"] for old in released] == list(scripts())
    faults = [f"{old['script']}: {fault}" for old in released
              for fault in differences(*as_released(old, run(old["script"], environment)))]
    print(*faults[:50], f"{len(faults)} differences in {len(released)} commands", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
