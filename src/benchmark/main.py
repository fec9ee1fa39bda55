"""Times Landfall beside its peers, checks that all leave the same table, and prints Markdown."""
import argparse
import random
from pathlib import Path

import bursts
import chart
import feeds
import growth
import live
import mysql
import races
import servers
import supplier
import survey
from chart import duration
from contenders import Contenders

SUITES = {"goals": races.GOALS, "far": races.FAR, "packages": races.PACKAGES, "liquibase": races.LIQUIBASE,
          "huge": races.HUGE, "shapes": races.SHAPES}


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bin/benchmark", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=[*SUITES, "live", "formats", "shaping", "feeds", "growth", "bursts", "survey", "schedule", "mysql"], help="default: goals")
    parser.add_argument("--seed", type=int, default=random.randrange(1, 1 << 30), help="default: a new one")
    parser.add_argument("--only", default="", metavar="TEXT", help="run only the races whose name holds this")
    parser.add_argument("--contender", action="append", default=[], metavar="NAME", help="run only this one; repeatable")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the races that have a goal")
    parser.add_argument("--phases", action="store_true", help="print the function's last log line after each race")
    parser.add_argument("--scale", type=float, default=1, help="multiply the sizes of live, feeds, growth and bursts by this")
    arguments = parser.parse_args()
    suites = arguments.suites or ["goals"]
    print(f"Seed {arguments.seed}")
    with servers.started() as started:
        contenders = Contenders(started)
        chosen = [race for suite in suites for race in SUITES.get(suite, ()) if arguments.only in race.name]
        if chosen:
            header("Work", "Contender", "Time", "Peak memory", "A writer's longest wait", "Against the peer", "Goal")
        drawn = []
        for race in chosen:
            timings = races.run(race, started, contenders, arguments.seed, arguments.contender)
            best = min((name for name in race.against if name in timings), key=lambda name: timings[name].seconds, default=None)
            peer = timings.get(best)
            for name, timing in timings.items():
                ratio = f"{peer.seconds / timing.seconds:.2f}x" if peer and timing is not peer else ""
                goal = f"{race.goal}x" if race.goal and name == races.LAMBDA else ""
                row(race.name, name, duration(timing.seconds), f"{timing.megabytes:.0f} MB" if timing.megabytes else "",
                    duration(timing.writer_seconds), ratio, goal)
                if goal and peer:
                    drawn.append((race.name, best, peer.seconds, timing.seconds))
            if arguments.phases:
                print(contenders.log.read_text())
        if arguments.chart:
            chart.draw(drawn, arguments.chart)
        if "live" in suites:
            header("Beside an application", "Peer", "Landfall on Lambda")
            for cells in live.Scenes(started, contenders, arguments.seed, arguments.scale).play():
                row(*cells)
        if "formats" in suites:
            header(f"{int(supplier.ROWS * arguments.scale):,} rows, 1%", "Time", "Peak memory")
            for ending, timing in supplier.formats(started, contenders, arguments.seed, arguments.scale):
                row(ending, duration(timing.seconds), f"{timing.megabytes:.0f} MB")
        if "shaping" in suites:
            header(f"{int(supplier.ROWS * arguments.scale):,} rows, CSV, 1%", "Time")
            for work, seconds in supplier.shaping(started, contenders, arguments.seed, arguments.scale):
                row(work, duration(seconds))
        if "feeds" in suites:
            header(f"{int(feeds.FEW * arguments.scale):,} changes", *(f"Into {int(size * arguments.scale):,} rows" for size in feeds.SIZES),
                   "Ratio", "Without page images")
            for cells in feeds.by_size(started, contenders, arguments.seed, arguments.scale):
                row(*cells)
            header("Work", "Peer", "Landfall, by line", "Landfall, by a remembered sequence")
            for cells in feeds.against_peer(started, contenders, arguments.seed, arguments.scale):
                row(*cells)
        if "growth" in suites:
            header("Work", "Time by size")
            for work, timings in growth.measure(started, contenders, arguments.scale):
                row(work, "; ".join(f"{size:,}: {duration(seconds)}" for size, seconds in timings))
        if "bursts" in suites:
            header("Work", "Landfall on Lambda")
            for cells in bursts.Bursts(started, contenders, arguments.seed, arguments.scale).play():
                row(*cells)
        if "survey" in suites:
            header("Work", *(f"{size:,} rows" for size in survey.SIZES))
            for work, seconds in survey.by_size(started, contenders, arguments.seed).items():
                row(work, *map(duration, seconds))
            header("Work", "Time")
            for work, seconds in survey.special_cases(started, contenders, arguments.seed):
                row(work, duration(seconds))
        if "mysql" in suites:
            header(*mysql.HEADER)
            for cells in mysql.measure(started, contenders, arguments.seed, arguments.scale):
                row(*cells)
        if "schedule" in suites:
            header("Work", "Time")
            row("A schedule over 10,000 applied objects", duration(survey.schedule(started, contenders)))


main()
