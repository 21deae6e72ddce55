#!/usr/bin/env python3
"""Turns the output of `runq-bench --json` into Markdown tables, an SVG chart, or the manual's figures."""

from __future__ import annotations

import argparse
import json
import math
import sys
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TypedDict

PANEL_WIDTH, PANEL_HEIGHT = 440, 290
LEFT, RIGHT, TOP, BOTTOM = 62, 18, 34, 44  # The margins around a panel's plot.
LEGEND_HEIGHT = 30
COLUMNS = 2
UNITS = ((1e9, "ns"), (1e6, "µs"), (1e3, "ms"))
RUNQ_STYLE = 'stroke="#0b62c4" stroke-width="2"'
BASELINE_STYLE = 'stroke="#c2570c" stroke-width="2" stroke-dasharray="5 3"'

CLEAR_LOSS = 1.05  # A higher ratio is printed in bold.
TABLES_BEGIN, TABLES_END = "<!-- bench/report.py writes from here -->", "<!-- to here -->"
HEADLINE_ROWS = {
    "gpu": ("triad-f64", "dot", "dot-1e5", "exact-600", "pointwise-26", "cg6-32", "cg-256", "lennard-jones"),
    "host": ("triad-f64", "dot-1e5", "docking", "lennard-jones", "sort"),
}


class Row(TypedDict):
    """The members of a measured row that are used here."""

    place: str
    name: str
    title: str
    size: int
    baseline: str
    outcome: str
    backend: str
    device: str
    threads: int | None
    seconds: float
    baseline_seconds: float | None
    ratio: float | None
    bytes: float
    spread: float
    baseline_spread: float


def parse_rows(path: Path, need_sweep: bool) -> list[Row]:
    """The measured rows of a report. Refuses one with a failed row, whose figures should not be published."""
    report = json.loads(path.read_bytes())
    if need_sweep and not report["sweep"]:
        raise ValueError("a chart needs the output of runq-bench --sweep --json")
    if report["quick"]:
        print(f"{path}: warning: this is a --quick run, whose sizes are not those in the titles", file=sys.stderr)
    for row in report["rows"]:
        if row["outcome"] == "failed":
            raise ValueError(f"the row {row['name']} failed: {row['message']}")
    rows: list[Row] = [row for row in report["rows"] if row["outcome"] == "measured"]
    if not rows:
        raise ValueError("no row was measured")
    return rows


def read_rows(paths: list[Path], need_sweep: bool) -> list[Row]:
    """The measured rows of some reports. Exits, naming the file, if one will not do."""
    rows: list[Row] = []
    for path in paths:
        try:
            rows += parse_rows(path, need_sweep)
        except (OSError, ValueError) as error:
            sys.exit(f"{path}: {error}")
        except (KeyError, TypeError):
            sys.exit(f"{path}: this is not what a run of runq-bench --json prints")
    return rows


def group(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def format_time(seconds: float) -> str:
    scale, unit = next((pair for pair in UNITS if seconds * pair[0] < 999.5), (1, "s"))
    return f"{seconds * scale:#.3g}".rstrip(".") + f" {unit}"


def format_ratio(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"**{ratio:.2f}**" if round(ratio, 2) > CLEAR_LOSS else f"{ratio:.2f}"


def table_line(row: Row, with_size: bool) -> str:
    cells = [
        f"{row['title']}, {row['size']:,}" if with_size else row["title"],
        row["baseline"] if row["baseline_seconds"] else "none",
        format_time(row["seconds"]),
        format_ratio(row["ratio"]),
        f"{max(row['spread'], row['baseline_spread']):.1%}",
    ]
    return "| " + " | ".join(cells) + " |"


def tables(rows: list[Row]) -> str:
    """A table for each device."""
    sections = []
    for device, members in group(rows, lambda row: f"`{row['backend']}`: {row['device']}").items():
        threads = max(row["threads"] or 0 for row in members)
        is_sweep = len({row["name"] for row in members}) < len(members)
        lines = [
            f"### {device}" + (f", threads: {threads}" if threads else ""),
            "",
            "| Row | Baseline | runq's time | Ratio | Spread |",
            "|---|---|--:|--:|--:|",
        ]
        sections.append("\n".join(lines + [table_line(row, is_sweep) for row in members]))
    return "\n\n".join(sections)


def headline(rows: list[Row]) -> str:
    """The README's table."""
    lines = ["| Hardware | Work | Baseline | Ratio |", "|---|---|---|--:|"]
    chosen = [row for row in rows if row["name"] in HEADLINE_ROWS[row["place"]]]
    for device, members in group(chosen, lambda row: row["device"]).items():
        threads = max(row["threads"] or 0 for row in members)
        hardware = f"{device}, {threads} threads" if threads else device
        for row in members:
            first_cell = f"| {hardware} |" if row is members[0] else "| |"
            lines.append(f"{first_cell} {row['title']} | {row['baseline']} | {format_ratio(row['ratio'])} |")
    return "\n".join(lines)


class Axis:
    """A logarithmic axis over whole powers of ten, from pixel `start` to pixel `end`."""

    def __init__(self, values: list[float], start: float, end: float) -> None:
        self.low = math.floor(math.log10(min(values)))
        self.high = max(math.ceil(math.log10(max(values))), self.low + 1)
        self.start, self.end = start, end

    def place(self, value: float) -> float:
        return round(self.start + (math.log10(value) - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def powers(self) -> range:
        return range(self.low, self.high + 1)


def text(x: float, y: float, markup: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{markup}</text>'


def line(points: list[tuple[float, float]], style: str = 'stroke="#dddddd"') -> str:
    return f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" {style}/>'


def panel(title: str, rows: list[Row]) -> list[str]:
    """Bandwidth against size, for runq and its baseline."""
    series = {
        BASELINE_STYLE: [(r["size"], r["bytes"] / r["baseline_seconds"] / 1e9) for r in rows if r["baseline_seconds"]],
        RUNQ_STYLE: [(r["size"], r["bytes"] / r["seconds"] / 1e9) for r in rows],
    }
    x = Axis([row["size"] for row in rows], LEFT, PANEL_WIDTH - RIGHT)
    y = Axis([rate for points in series.values() for _, rate in points], PANEL_HEIGHT - BOTTOM, TOP)
    parts = [
        text(PANEL_WIDTH / 2, TOP - 14, f'<tspan font-weight="bold">{escape(title)}</tspan>'),
        text((x.start + x.end) / 2, PANEL_HEIGHT - 8, "items"),
        f'<g transform="rotate(-90)">{text(-(y.start + y.end) / 2, 14, "GB/s")}</g>',
    ]
    for power in x.powers():
        at = x.place(10.0**power)
        label = f'10<tspan dy="-5" font-size="9">{power}</tspan>'
        parts += [line([(at, y.start), (at, y.end)]), text(at, y.start + 18, label)]
    for power in y.powers():
        at = y.place(10.0**power)
        parts += [line([(x.start, at), (x.end, at)]), text(x.start - 6, at + 4, f"{10.0**power:g}", "end")]
    for style, points in series.items():
        parts.append(line([(x.place(size), y.place(rate)) for size, rate in points], style))
    return parts


def chart(rows: list[Row]) -> str:
    """A panel for each kernel on each device."""
    panels = group(rows, lambda row: f"{row['title']} on {row['device']}")
    width = COLUMNS * PANEL_WIDTH
    height = LEGEND_HEIGHT + math.ceil(len(panels) / COLUMNS) * PANEL_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for left, name, style in ((LEFT, "runq", RUNQ_STYLE), (LEFT + 100, "baseline", BASELINE_STYLE)):
        parts += [line([(left, 16), (left + 30, 16)], style), text(left + 36, 20, name, "start")]
    for index, (title, members) in enumerate(panels.items()):
        corner = f"{index % COLUMNS * PANEL_WIDTH} {LEGEND_HEIGHT + index // COLUMNS * PANEL_HEIGHT}"
        parts += [f'<g transform="translate({corner})">', *panel(title, members), "</g>"]
    return "\n".join([*parts, "</svg>"])


def publish(run: Path, sweep: Path, page: Path) -> str:
    """Rewrites the page's tables and the chart beside it, and gives the README's table."""
    rows, sweep_rows = read_rows([run], need_sweep=False), read_rows([sweep], need_sweep=True)
    if len({(row["backend"], row["name"]) for row in rows}) < len(rows):
        sys.exit(f"{run}: a row comes twice: the tables need a run without --sweep")
    before, _, rest = page.read_text(encoding="utf-8").partition(TABLES_BEGIN)
    _, end, after = rest.partition(TABLES_END)
    if not end:
        sys.exit(f"{page}: the tables go between the lines {TABLES_BEGIN} and {TABLES_END}")
    contents = {
        page: f"{before}{TABLES_BEGIN}\n\n{tables(rows)}\n\n{TABLES_END}{after}",
        page.with_name("sweep.svg"): f"{chart(sweep_rows)}\n",
    }
    for path, content in contents.items():
        path.write_text(content, encoding="utf-8")
    return headline(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    forms = parser.add_subparsers(dest="form", required=True)
    for form, purpose in (("tables", "print a table for each device"), ("chart", "print the chart of a sweep")):
        forms.add_parser(form, help=purpose).add_argument("files", metavar="FILE.json", nargs="+", type=Path)
    publisher = forms.add_parser("publish", help="rewrite the manual's tables and chart, and print the README's table")
    publisher.add_argument("run", metavar="RUN.json", type=Path)
    publisher.add_argument("sweep", metavar="SWEEP.json", type=Path)
    publisher.add_argument("--page", type=Path, default=Path(__file__).resolve().parents[1] / "docs/performance.md")
    arguments = parser.parse_args()

    if arguments.form == "tables":
        output = tables(read_rows(arguments.files, need_sweep=False))
    elif arguments.form == "chart":
        output = chart(read_rows(arguments.files, need_sweep=True))
    else:
        try:
            output = publish(arguments.run, arguments.sweep, arguments.page)
        except OSError as error:
            sys.exit(str(error))
    sys.stdout.buffer.write(f"{output}\n".encode())


if __name__ == "__main__":
    main()
