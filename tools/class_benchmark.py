#!/usr/bin/env python3
"""Grades a made-up class on greyscale, checks every mark, and reports the time and memory that it took."""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCKS = [(16, 16), (32, 8), (32, 32), (8, 8), (64, 4), (256, 1), (24, 10)]
# Three answers in ten have one of these mistakes.
MISTAKES = [
    ("course::kRed * pixel.x", "course::kRed * pixel.z"),
    ("if (row >= numRows || col >= numCols) return;", ""),
    ("(numCols + block.x - 1) / block.x", "numCols / block.x + (numCols < block.x)"),
    ("static_cast<unsigned char>(grey);", "static_cast<unsigned char>(grey)"),
    ("<unsigned char>(grey)", "<unsigned char>(grey + 0.5f)"),
]


def edited(text: str, old: str, new: str) -> str:
    if old not in text:
        sys.exit(f"The solution no longer holds: {old}")
    return text.replace(old, new)


def make_class(folder: Path, count: int) -> dict[str, bool]:
    """No two answers have the same code. Returns whether each student's is right."""
    solution = (ROOT / "solutions/04_greyscale/student_func.cu").read_text()
    is_right = {}
    for number in range(count):
        name = f"pupil {number:04}"
        text = edited(solution, " rgba_to_greyscale", f" to_grey_{number}")
        text = edited(text, "block(16, 16)", f"block{BLOCKS[number % len(BLOCKS)]}")
        is_right[name] = number % 10 not in (1, 4, 7)
        if not is_right[name]:
            text = edited(text, *MISTAKES[number // 3 % len(MISTAKES)])
        (folder / name).mkdir(parents=True)
        (folder / name / "student_func.cu").write_text(text)
    return is_right


def megabytes(process: int) -> tuple[float, float]:
    """What the process holds in memory, without and with its descendants."""
    try:
        own = int(Path(f"/proc/{process}/statm").read_text().split()[1]) * resource.getpagesize() / 2**20
        lists = [file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children")]
    except OSError:
        return 0, 0
    return own, own + sum(megabytes(int(child))[1] for child in " ".join(lists).split())


def stored_results(out: Path) -> dict[str, int]:
    marked = (file for file in out.glob("results/*.json") if "awaits-second-try" not in file.read_text())
    return {file.name: file.stat().st_mtime_ns for file in marked}


def run(command: list[str], scratch: Path, kill_after: float, samples: list[tuple[float, float]]) -> int:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "TMPDIR": str(scratch)}) as lab:
        while lab.poll() is None:
            if time.monotonic() - start > kill_after:
                lab.kill()
            samples.append(megabytes(lab.pid))
            time.sleep(0.2)
        return lab.returncode


def check_marks(out: Path, is_right: dict[str, bool]) -> None:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = {row["student"]: row["greyscale"] for row in csv.DictReader(file)}
    wrong = [name for name, right in is_right.items() if not marks.get(name) or (float(marks[name]) > 0) != right]
    if wrong:
        sys.exit(f"Wrong marks for: {', '.join(wrong)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options are passed to lab class.")
    parser.add_argument("--count", type=int, default=300, help="how many submissions")
    parser.add_argument("--cores", type=int, default=2, help="how many cores the run may use")
    parser.add_argument("--kills", type=int, default=0, help="first kill -9 the run this many times, at random moments")
    parser.add_argument("--lab", default=str(ROOT / "lab"), help="the program")
    options, passed_on = parser.parse_known_args()
    cores = sorted(os.sched_getaffinity(0))[: options.cores]
    subprocess.run([options.lab, "list"], stdout=subprocess.DEVNULL, check=True)  # Any building is not timed.
    os.sched_setaffinity(0, cores)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        out = scratch / "out"
        is_right = make_class(scratch / "class", options.count)
        command = [options.lab, "class", str(scratch / "class"), "--only", "greyscale", "-o", str(out), *passed_on]
        moments = random.Random(1)
        samples: list[tuple[float, float]] = []
        kept: dict[str, int] = {}
        killed = 0
        start = time.monotonic()
        for attempt in range(options.kills + 1):
            # Spread over about the time that a whole run takes.
            wait = moments.uniform(0, 2 * options.count / options.kills) if attempt < options.kills else float("inf")
            status = run(command, scratch, wait, samples)
            killed += status < 0
            if not kept.items() <= stored_results(out).items():
                sys.exit("A stored result was lost, or graded again.")
            kept = stored_results(out)
        seconds = time.monotonic() - start
        if status not in (0, 1):
            subprocess.run([options.lab, "class", "-o", str(out), "--collect"], check=False)  # It lists the reasons.
            sys.exit(f"The run ended with status {status}.")
        check_marks(out, is_right)

    print(f"{options.count} submissions on {len(cores)} cores in {seconds:.0f} s, with every mark right")
    if options.kills:
        print(f"Killed {killed} times, and no result was lost or graded again")
    quarters = [samples[i * len(samples) // 4 : (i + 1) * len(samples) // 4] for i in range(4)]
    for index, what in enumerate(["the grader", "all its processes"]):
        peaks = [max((sample[index] for sample in quarter), default=0) for quarter in quarters]
        print(f"Peak memory of {what}, in each quarter of the run: {', '.join(f'{peak:.0f}' for peak in peaks)} MB")


if __name__ == "__main__":
    main()
