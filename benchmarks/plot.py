"""Draws accuracy against speed, from the table of English models in docs/benchmarks.md.

python benchmarks/plot.py
"""

from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
ROWS = ("English model", "EWT test: span F1, predicates given", "Speed, as a share of `en`'s in the same run")


def row(title: str) -> list[str]:
    lines = (DOCS / "benchmarks.md").read_text("utf-8").splitlines()
    return [
        cell.strip(" `") for cell in next(line for line in lines if line.startswith(f"| {title} |")).split("|")[2:-1]
    ]


def main() -> None:
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, f1, share in zip(*map(row, ROWS), strict=True):
        if share:
            point = float(share.removesuffix("%")), float(f1)
            axes.plot(*point, "o", color="C0")
            axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="words a second, as a share of en's", ylabel="EWT test F1, predicates given")
    axes.xaxis.set_major_formatter("{x:g}%")
    axes.margins(0.2, 0.4)
    figure.savefig(DOCS / "accuracy-and-speed.png", dpi=130)


if __name__ == "__main__":
    main()
