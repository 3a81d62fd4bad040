#!/usr/bin/env python3
"""Draw docs/speed.svg from the table under "Speed" in the README. With --check, only say whether it is up to date."""

import argparse
import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CHART = ROOT / "docs/speed.svg"
FIGURE = re.compile(r"(\d[\d,.]*)×(?: to (\d[\d,.]*)×)? as (fast|long)")

# The background is the page's, so each colour has a contrast above 4 on both white and near-black.
TEXT, FASTER, SLOWER = "#737b86", "#2b7de0", "#c2610c"
WIDTH, ROW, TOP, LEFT, RIGHT = 820, 42, 8, 330, 680


@dataclass
class Bar:
    work: str
    against: str
    label: str
    speeds: list[float]  # over the baseline's; a range has two


def read_bars(readme: str) -> list[Bar]:
    table = readme.split("\n## Speed\n")[1].split("\n## ")[0].replace("`", "")
    bars = []
    for line in re.findall(r"^\|(.*)\|$", table, re.MULTILINE)[2:]:
        work, against, figure = (cell.strip() for cell in line.split("|"))
        found = FIGURE.fullmatch(figure)
        if found is None:
            sys.exit(f"README.md: write '{figure}' as '3× as fast', '2.8× to 3.2× as fast' or '1.03× as long'")
        ratios = [float(number.replace(",", "")) for number in found.groups()[:2] if number]
        bars.append(Bar(work, against, figure, sorted(r if found[3] == "fast" else 1 / r for r in ratios)))
    return bars


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def draw(bars: list[Bar]) -> str:
    speeds = [1.0, *(speed for bar in bars for speed in bar.speeds)]
    least, most = min(speeds), max(speeds)

    def place(speed: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(speed / least) / math.log(most / least)

    bottom = TOP + ROW * len(bars)
    parts = []
    for tick in (tick for tick in (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000) if least <= tick <= most):
        opacity = 1 if tick == 1 else 0.25
        parts.append(f'<path d="M{place(tick):.0f} {TOP}V{bottom}" stroke="{TEXT}" opacity="{opacity}"/>')
        parts.append(text(place(tick), bottom + 16, f"{tick}×", 'text-anchor="middle" font-size="12"'))
    caption = "gpushim's speed over the baseline's, on a logarithmic scale"
    parts.append(text((LEFT + RIGHT) / 2, bottom + 36, caption, 'text-anchor="middle" font-size="12"'))
    for row, bar in enumerate(bars):
        y = TOP + ROW * row
        colour = FASTER if bar.speeds[0] >= 1 else SLOWER
        parts.append(text(LEFT - 12, y + 18, bar.work, 'text-anchor="end" font-weight="600"'))
        parts.append(text(LEFT - 12, y + 33, f"against {bar.against}", 'text-anchor="end" font-size="12"'))
        # The bars of a range's two ends overlap, which leaves the range itself pale.
        for speed, opacity in ((bar.speeds[-1], 0.45), (bar.speeds[0], 1)):
            start, end = sorted((place(1), place(speed)))
            size = f'x="{start:.1f}" y="{y + 10}" width="{end - start:.1f}" height="22"'
            parts.append(f'<rect {size} fill="{colour}" opacity="{opacity}"/>')
        parts.append(text(place(max(1, bar.speeds[-1])) + 8, y + 26, bar.label, f'fill="{colour}" font-weight="600"'))
    frame = f'viewBox="0 0 {WIDTH} {bottom + 44}" width="{WIDTH}" font-family="sans-serif" font-size="14" fill="{TEXT}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    chart = draw(read_bars((ROOT / "README.md").read_text(encoding="utf-8")))
    if not check:
        CHART.write_text(chart, encoding="utf-8")
    elif CHART.read_text(encoding="utf-8") != chart:
        sys.exit("docs/speed.svg does not show the README's figures: run tools/chart.py")


if __name__ == "__main__":
    main()
