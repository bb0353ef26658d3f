"""How each block looks."""

from dataclasses import replace

import segno
from reportlab import platypus
from reportlab.lib.units import mm

from outreach.pdf import blocks
from outreach.pdf.shaping import printable
from outreach.pdf.text import GREY, INK, Style, Text, width_of

RULE = "#c8c8c8"
_BODY = Style(after=7)
_CELL = Style(size=8.5)
_GUTTER = 10
_QR_SIDE = 27 * mm


def flowable_for(block: blocks.Block, width: float) -> platypus.Flowable:
    match block:
        case blocks.Heading(text, level):
            style = Style(size=13 if level == 1 else 10, bold=True, before=9, after=5)
            return Text(text, style, keep_with_next=True)
        case blocks.Paragraph(text, small):
            return Text(text, replace(_BODY, size=8, colour=GREY) if small else _BODY)
        case blocks.Address(lines):
            return platypus.KeepTogether([Text("\n".join(lines), _BODY)])
        case blocks.Quotation(text):
            bar = [("LINEBEFORE", (0, 0), (0, -1), 1.5, RULE), ("LEFTPADDING", (0, 0), (0, -1), 9)]
            return _grid([[Text(text, Style(size=9))]], [width], bar)
        case blocks.Table():
            return _table(block, width)
        case blocks.Link(label, url):
            words = [Text(label, Style(bold=True, after=3)), Text(url, Style(size=9))]
            row = [_QrCode(url, width), words]
            middle = [("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
            return _grid(
                [row], [_QR_SIDE + _GUTTER, width - _QR_SIDE - _GUTTER], middle, whole=True
            )
        case blocks.Blanks(labels):
            rows = [[Text(label, _CELL), ""] for label in labels]
            lines = [
                ("LINEBELOW", (1, 0), (1, -1), 0.5, GREY),
                ("TOPPADDING", (0, 0), (-1, -1), 8),
                ("BOTTOMPADDING", (0, 0), (-1, -1), 0),
            ]
            return _grid(rows, [width * 0.45, width * 0.55], lines, whole=True)
        case blocks.NewPage():
            return platypus.PageBreak()


def _table(table: blocks.Table, width: float) -> platypus.Flowable:
    rows = [row for row in (table.head, *table.rows) if row]
    if not rows:
        return platypus.Spacer(0, 0)
    columns = max(map(len, rows))
    cells, wanted = [], [float(_GUTTER)] * columns
    for at, row in enumerate(rows):
        is_bold = bool(table.head and at == 0) or (table.has_total and at == len(rows) - 1)
        cells.append([Text("", _CELL)] * columns)
        for column, text in enumerate(row):
            style = replace(_CELL, bold=is_bold, right=column >= columns - table.figures)
            cells[-1][column] = Text(text, style)
            longest = max(width_of(line, style) for line in printable(text).split("\n"))
            wanted[column] = max(wanted[column], longest + _GUTTER + 1)
    rules = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
        ("RIGHTPADDING", (0, 0), (-2, -1), _GUTTER),
    ]
    if table.head:
        rules.append(("LINEBELOW", (0, 0), (-1, 0), 0.8, INK))
    if table.has_total:
        rules.append(("LINEABOVE", (0, -1), (-1, -1), 0.8, INK))
    return _grid(cells, _share(width, wanted), rules, repeat=bool(table.head))


def _share(width: float, wanted: list[float]) -> list[float]:
    """Narrow columns, such as dates and amounts, get all that they want. Wide ones wrap."""
    widths, left = list(wanted), width
    for done, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], left / (len(wanted) - done))
        left -= widths[column]
    return [each + left / len(widths) for each in widths]


def _grid(
    cells: object, widths: list[float], rules: object, *, repeat: bool = False, whole: bool = False
) -> platypus.Flowable:
    table = platypus.Table(
        cells, widths, repeatRows=int(repeat), splitInRow=0 if whole else 30, spaceAfter=9
    )
    everywhere = ((0, 0), (-1, -1))
    table.setStyle([(f"{side}PADDING", *everywhere, 0) for side in ("LEFT", "RIGHT")])
    table.setStyle([("VALIGN", *everywhere, "TOP")])
    table.setStyle(rules)
    return table


class _QrCode(platypus.Flowable):
    def __init__(self, url: str, clickable_width: float) -> None:
        super().__init__()
        self._url, self._clickable_width = url, clickable_width
        self.width = self.height = _QR_SIDE

    def draw(self) -> None:
        matrix = segno.make_qr(self._url, error="m").matrix
        side = _QR_SIDE / len(matrix)
        path = self.canv.beginPath()
        for down, row in enumerate(matrix):
            for across in (across for across, is_dark in enumerate(row) if is_dark):
                path.rect(across * side, _QR_SIDE - (down + 1) * side, side, side)
        self.canv.setFillColor("#000000")
        self.canv.drawPath(path, stroke=0, fill=1)
        self.canv.linkURL(self._url, (0, 0, self._clickable_width, _QR_SIDE), relative=1)
