"""Measure speed: the targets, or with --survey everything. See phonotools-speed(7)."""

import argparse
import sys
from pathlib import Path

import survey
import targets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these jobs, or the survey's inputs")
    parser.add_argument("--survey", action="store_true", help="every command, on many inputs")
    parser.add_argument("--peers", type=Path, help="lines of a job's name, a tab and a command")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take the median of")
    options = parser.parse_args()
    lines = options.peers.read_text(encoding="utf-8").splitlines() if options.peers else []
    peers = dict(line.split("\t", 1) for line in lines if line.strip())
    known = [*survey.JOBS, *survey.INPUTS] if options.survey else list(targets.TARGETS)
    if unknown := {*options.names, *peers}.difference(known):
        parser.error(f"there is no {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    if options.survey:
        survey.report(options.names)
    elif not targets.report(options.names, peers, options.rounds):
        sys.exit(1)


if __name__ == "__main__":
    main()
