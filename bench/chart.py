"""Draws the ratios to `rg` as a bar chart."""

from html import escape

from harness import Figure

ROW, LABELS, BARS, WIDTH = 22, 320, 330, 780


def svg(figures: list[Figure]) -> str:
    rows = [Figure("rg -nw NAME: one search", 1, "x rg"), *figures]
    scale = BARS / max(row.value for row in rows)
    height = ROW * len(rows) + 16
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        "<title>Time on Django, as a share of one ripgrep search</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
    ]
    for number, row in enumerate(rows):
        top, length = 8 + ROW * number, max(1.0, row.value * scale)
        colour = "#0969da" if number else "#8c959f"
        note = f"{row.value:.2f}x" + (f" ({row.raw})" if row.raw else "")
        parts += [
            f'<text x="{LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(row.name)}</text>',
            f'<rect x="{LABELS}" y="{top + 2}" width="{length:.0f}" height="16" fill="{colour}"/>',
            f'<text x="{LABELS + length + 6:.0f}" y="{top + 14}">{note}</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])
