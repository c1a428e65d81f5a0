"""An evaluation's results as Markdown tables, a JSON file and a plot."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from plotly.colors import qualitative
from plotly.subplots import make_subplots


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table with aligned columns."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def _cell(value: object) -> str:
    """Format a value, or a mean and its standard deviation, to three decimals."""
    if isinstance(value, dict):
        return f"{value['mean']:.3f} ± {value['sd']:.3f}"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def format_results(results: dict[str, Any]) -> str:
    """Return the results of `evaluate` as Markdown, with a table for each task."""

    def section(name: str, *columns: str) -> str:
        rows = ([method, *scores.values()] for method, scores in results[name].items())
        return markdown_table(["method", *columns], rows)

    mixes = next(iter(results["mixing"].values()), None)
    return "\n\n".join(
        [
            f"{results['photos']:,} photos ({results['no_outfit']} with no outfit found, kept in), "
            f"{len(results['labels'])} labels, {results['styles']} styles, "
            f"{results['seeds']} seeds",
            *(f"Skipped {path}: {why}" for path, why in results["unreadable"].items()),
            "Discovery: mean ± standard deviation over the seeds",
            section("discovery", "avg. max AP", "NMI"),
            f"Retrieval, first seed. Dissimilarity is {results['dissimilarity']}.",
            section("retrieval", "NDCG@10", "diversity", "novelty"),
            "Mixing AP" if mixes else "Mixing: too few photos have two labels to measure it.",
            *([section("mixing", *mixes)] if mixes else []),
        ]
    )


def save(results: dict[str, Any], folder: Path | None) -> Path:
    """Write evaluation.json and retrieval.html, and return their folder (by default, temporary)."""
    folder = folder or Path(tempfile.mkdtemp(prefix="stylekit-evaluation-"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "evaluation.json").write_text(json.dumps(results, indent=2), encoding="utf-8")
    figure, methods = make_subplots(cols=2, shared_yaxes=True), results["retrieval"].items()
    for column, measure in enumerate(("diversity", "novelty"), start=1):
        for (name, scores), colour in zip(methods, qualitative.D3, strict=False):
            figure.add_scatter(
                x=[scores[measure]], y=[scores["ndcg"]], name=name, legendgroup=name,
                showlegend=column == 1, mode="markers", marker={"size": 14, "color": colour},
                row=1, col=column,
            )  # fmt: skip
        figure.update_xaxes(title=measure, col=column)
    figure.update_layout(
        title="Style retrieval: the top right corner is best",
        yaxis_title="NDCG@10",
        template="plotly_white",
    )
    figure.write_html(folder / "retrieval.html")
    return folder
