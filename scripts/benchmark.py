"""Time each job beside its baseline in one run, and record the results for the performance page.

    uv run --group peer python scripts/benchmark.py [--data FOLDER] [--only WORD] [--record]

FOLDER holds football-data.co.uk files named like E0_2425.csv; without it, an invented league with
a realistic calendar is used. Each side of each job runs in fresh processes, taking turns, so that
its peak memory is its own. The best time counts. Needs Linux or macOS.
"""

import argparse
import compileall
import datetime as dt
import json
import os
import platform
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import peer
from football_data import season_file
from threadpoolctl import threadpool_info

import scoregrid as sg
from scoregrid.cli.output import as_csv, as_table

ROOT = Path(__file__).parents[1]
RECORD = ROOT / "docs" / "reference" / "performance.json"
SEASONS = 20
TURNS = 3
PROGRAM = str(Path(sysconfig.get_path("scripts")) / "scoregrid")
NOTHING = None, None
PEER_SCRIPT = """
import sys, pandas as pd, penaltyblog as pb
home, away, *files = sys.argv[1:]
df = pd.concat([pd.read_csv(f, encoding="utf-8-sig", encoding_errors="replace") for f in files])
df = df[["HomeTeam", "AwayTeam", "FTHG", "FTAG"]].dropna()
goals = [df[side].to_numpy(int, copy=True) for side in ("FTHG", "FTAG")]
model = pb.models.DixonColesGoalModel(*goals, df.HomeTeam.to_numpy(), df.AwayTeam.to_numpy())
model.fit()
print(model.predict(home, away).home_draw_away)
"""
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_maxrss, file=report)
sys.exit(bool(status))
"""

Work = Callable[[], Any]
Files = list[str]


def pairings(matches: sg.Matches, count: int) -> list[list[str]]:
    """Home and away names of `count` fixtures drawn from the last season."""
    return matches.names[:, np.random.default_rng(0).integers(-380, 0, count)].tolist()


def forecasts(files: Files, count: int, ours: bool) -> Work:
    matches = sg.read_matches(files[-4:])
    home, away = pairings(matches, count)
    if ours:
        model = sg.fit(matches)
        return lambda: model.forecast(home, away).home_win
    rival = peer.fit(peer.arguments(matches))
    return lambda: [grid.home_draw_away for grid in rival.predict_many(home, away)]


def single_forecasts(files: Files, count: int, ours: bool) -> Work:
    matches = sg.read_matches(files[-4:])
    fixtures = list(zip(*pairings(matches, count), strict=True))
    if ours:
        model = sg.fit(matches)
        return lambda: [model.forecast(home, away).home_win for home, away in fixtures]
    rival = peer.fit(peer.arguments(matches))
    return lambda: [rival.predict(home, away).home_draw_away for home, away in fixtures]


def scaling(files: Files, count: int, ours: bool) -> Work:
    if ours:
        return forecasts(files, count, ours=True)
    batch = forecasts(files, 10_000, ours=True)
    return lambda: all(batch() is not None for _ in range(count // 10_000))


def fits(files: Files, count: int, ours: bool) -> Work:
    matches = sg.read_matches(files[-count // 380 :])
    given = peer.arguments(matches)
    return (lambda: sg.fit(matches)) if ours else (lambda: peer.fit(given))


def backtests(files: Files, seasons: int, ours: bool) -> Work:
    matches = sg.read_matches(files[-10 - seasons :])
    start = str(matches.date[-380 * seasons])
    if ours:
        return lambda: sg.backtest(matches, start).summary()
    return lambda: peer.walk_forward(matches, start)


def seasons(files: Files, paths: int, ours: bool) -> Work:
    matches = sg.read_matches(files[-4:])
    model = sg.fit(matches, as_of=matches.date[-380])
    if ours:
        return lambda: model.simulate(paths=paths).records()
    rates, generator = model.forecast_fixtures().rates, np.random.default_rng(0)
    means = np.concatenate([rates.home_rate, rates.away_rate])
    return lambda: all(generator.poisson(means, (1000, 760)).size for _ in range(paths // 1000))


def reads(files: Files, count: int, ours: bool) -> Work:
    chosen = files[-count // 380 :]
    if ours:
        return lambda: sg.read_matches(chosen)
    import pandas as pd

    def read(name: str) -> Any:
        frame = pd.read_csv(name, encoding="utf-8-sig", encoding_errors="replace")
        return frame, pd.to_datetime(frame["Date"], dayfirst=True, format="mixed")

    return lambda: [read(name) for name in chosen]


def command(words: str) -> Callable[[Files, int, bool], list[str]]:
    """A whole process: `scoregrid` with these words, or the peer's minimal script."""

    def arguments(files: Files, count: int, ours: bool) -> list[str]:
        chosen = files[-count // 380 :]
        matches = sg.read_matches(chosen)
        (home,), (away,) = pairings(matches, 1)
        if not ours:
            return [sys.executable, "-c", PEER_SCRIPT, home, away, *chosen]
        values = {
            "home": home,
            "away": away,
            "half": matches.date[-190],
            "middle": matches.date[count // 2],
        }
        return [PROGRAM, *(word.format(**values) for word in words.split()), *chosen]

    return arguments


@dataclass(frozen=True)
class Job:
    """`prepare` gives a function to time, or the arguments of a process."""

    name: str
    prepare: Callable[[Files, int, bool], Any]
    unit: str
    sizes: tuple[int, ...]
    baseline: str | None = None
    process: bool = False


MATCHES = "matches", (380, 1520, 7600)
NAMED = "--home {home} --away {away}"
JOBS = [
    Job("Forecasts in a batch", forecasts, "fixtures", (1000, 10_000, 100_000), "predict_many"),
    Job("Forecasts one by one", single_forecasts, "fixtures", (1000,), "predict"),
    Job("A million forecasts", scaling, "fixtures", (1_000_000,), "batches of 10,000"),
    Job("Fit", fits, *MATCHES, "fit"),
    Job("Backtest", backtests, "seasons", (1, 10), "refitting"),
    Job("Seasons", seasons, "paths", (10_000, 100_000, 1_000_000), "Generator.poisson"),
    Job("Read files", reads, *MATCHES, "read_csv"),
    Job("scoregrid forecast", command(f"forecast {NAMED}"), *MATCHES, "a script", process=True),
    *(
        Job(f"scoregrid {words.split()[0]}", command(words), *MATCHES, process=True)
        for words in (
            "fit -o state.json",
            "backtest --from {middle}",
            "simulate --as-of {half} --paths 100000",
            f"explain {NAMED} -o match.html",
        )
    ),
]


def run(arguments: list[str], folder: Path, **variables: str) -> tuple[float, float, str]:
    """A process's seconds, peak megabytes and output."""
    # The peak is inherited across exec, so a small parent stands between this process and that one.
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "usage"
        launcher = [sys.executable, "-S", "-c", LAUNCHER, str(report), *arguments]
        done = subprocess.run(
            launcher, cwd=folder, env=os.environ | variables, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{' '.join(arguments[:4])} failed:\n{done.stderr}")
        seconds, peak = map(float, report.read_text().split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout


def time_here(index: int, size: int, ours: bool, files: Files) -> None:
    """Print the best time of one side of a job, over about a second of repeats."""
    work = JOBS[index].prepare(files, size, ours)
    first = timeit.timeit(work, number=1)
    again = timeit.repeat(work, number=1, repeat=min(int(1 / first) + (first < 5), 200))
    print(min([first, *again]))


def measure(index: int, size: int, files: Files, folder: Path) -> dict[str, Any]:
    job = JOBS[index]
    results: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    for _ in range(TURNS * (1 + job.process)):
        for ours in (True, False) if job.baseline else (True,):
            if results[ours] and min(results[ours])[0] > 5:
                continue
            if job.process:
                seconds, peak, _ = run(job.prepare(files, size, ours), folder)
            else:
                child = [
                    sys.executable,
                    __file__,
                    "--child",
                    json.dumps([index, size, ours, files]),
                ]
                _, peak, printed = run(child, folder)
                seconds = float(printed)
            results[ours].append((seconds, peak))
    ours, theirs = (min(results[side], default=NOTHING) for side in (True, False))
    return row(job.name, f"{size:,} {job.unit}", ours, job.baseline, theirs)


def row(name: str, size: str, ours: tuple, baseline: str | None, theirs: tuple) -> dict[str, Any]:
    values = {"job": name, "size": size, "seconds": ours[0], "megabytes": ours[1]}
    values |= {"baseline": baseline, "baseline_seconds": theirs[0], "baseline_megabytes": theirs[1]}
    values["times_faster"] = theirs[0] and theirs[0] / ours[0]
    print(name, size, f"{ours[0]:.4g} s", values["times_faster"] or "", file=sys.stderr)
    return {k: float(f"{v:.4g}") if isinstance(v, float) else v for k, v in values.items()}


def rebuild_seconds(site: Path, execute: bool) -> float:
    """The best of several rebuilds under `mkdocs serve`, each after rewording a page."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    serve = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
    variables = os.environ | {"LIVEPAGES_EXECUTE": str(execute).lower()}
    page, times = site / "docs" / "worked-match.md", []
    with subprocess.Popen(
        serve, cwd=site, env=variables, stderr=subprocess.PIPE, text=True
    ) as server:
        for line in server.stderr:
            if "Documentation built in" in line:
                times.append(float(line.split()[-2]))
            if len(times) > 5:
                break
            if "Serving on" in line or "Reloading browsers" in line:
                time.sleep(1)
                page.write_text(page.read_text() + "\nOne more sentence.\n")
        server.terminate()
    return min(times[1:])


def site_rows(folder: Path) -> list[dict[str, Any]]:
    site = folder / "project"
    for name in ("docs", "src"):
        shutil.copytree(ROOT / name, site / name)
    shutil.copy(ROOT / "mkdocs.yml", site)
    cold = run([sys.executable, "-m", "mkdocs", "build"], site)[:2]
    on, off = ((rebuild_seconds(site, execute), None) for execute in (True, False))
    return [
        row("Cold site build", "every page", cold, None, NOTHING),
        row("Rebuild after rewording", "every page", on, "execution off", off),
    ]


def invented_files(folder: Path) -> Files:
    """Seasons in football-data's layout, each round spread over three days as real ones are."""
    matches = sg.invent_league(20, SEASONS, seed=1).matches
    matches = replace(
        matches, date=matches.date + (np.arange(len(matches)) % 10 // 4).astype("m8[D]")
    )
    headers = {"home": "HomeTeam", "away": "AwayTeam", "home_goals": "FTHG", "away_goals": "FTAG"}
    rows = [
        {"Div": "E0", "Date": f"{dt.date.fromisoformat(record['date']):%d/%m/%Y}"}
        | {header: record[key] for key, header in headers.items()}
        for record in matches.records()
    ]
    for season in range(SEASONS):
        (folder / f"{season:02}.csv").write_bytes(as_csv(rows[380 * season : 380 * (season + 1)]))
    return sorted(map(str, folder.glob("*.csv")))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    parser.add_argument("--internationals", type=Path, metavar="FILE", help="also fit this file")
    parser.add_argument("--only", default="", help="run only the jobs whose names hold this")
    parser.add_argument("--record", action="store_true", help=f"write {RECORD.name}")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", sg.DataWarning)
    if arguments.child:
        return time_here(*json.loads(arguments.child))
    if arguments.record and arguments.only:
        parser.error("a record is of one whole run")
    for code in (ROOT / "src", sysconfig.get_path("purelib")):
        compileall.compile_dir(code, quiet=2, workers=0)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if arguments.data:
            years = range(2025 - SEASONS, 2025)
            files = [str(season_file(arguments.data.resolve(), "E0", year)) for year in years]
        else:
            files = invented_files(folder)
        chosen = [at for at, job in enumerate(JOBS) if arguments.only.lower() in job.name.lower()]
        rows = [measure(at, size, files, folder) for at in chosen for size in JOBS[at].sizes]
        if arguments.internationals:
            words = [PROGRAM, "fit", "-o", "state.json", str(arguments.internationals.resolve())]
            rows.append(
                row("scoregrid fit", "the internationals", run(words, folder), None, NOTHING)
            )
        if arguments.only.lower() in "site":
            rows += site_rows(folder)
    print(
        as_table(
            rows, {key: (key, "" if key in ("job", "size", "baseline") else "g") for key in rows[0]}
        )
    )
    if arguments.record:
        about = {
            "date": dt.date.today().isoformat(),
            "machine": f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}",
            "software": f"Python {platform.python_version()}, NumPy {np.__version__} "
            f"({threadpool_info()[0].get('architecture', 'default')} BLAS kernel), {peer.NAME}",
            "data": "Premier League files from football-data.co.uk"
            if arguments.data
            else "invented",
        }
        RECORD.write_text(json.dumps(about | {"jobs": rows}, indent=1) + "\n")
    return None


if __name__ == "__main__":
    main()
