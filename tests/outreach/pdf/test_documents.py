import pypdfium2 as pdfium
import pytest

from outreach.pdf import fonts
from outreach.pdf.blocks import Letterhead, Link, Paragraph, Quotation, Table
from outreach.pdf.documents import render
from outreach.pdf.shaping import runs_of

POINTS_A_MM = 72 / 25.4


def pages_of(*blocks, paper="A4", **options):
    return pdfium.PdfDocument(render("Title", blocks, paper=paper, **options))


def text_on(page):
    return " ".join(page.get_textpage().get_text_bounded().split())


def left_to_right(line):
    return "".join(piece.letters for run in runs_of(line, bold=False) for piece in run.pieces)


def forget_fonts():
    fonts._system_fonts.cache_clear()
    fonts.font_for.cache_clear()


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_SYSTEM", ())
    forget_fonts()
    yield
    forget_fonts()


@pytest.mark.parametrize(
    "name", ["Łódź Żółć ₹", "Ελληνικά Москва", "Nguyễn", "株式会社やまだ", "한국상사", "<b>&amp;<x"]
)
def test_a_name_is_printed_as_it_was_typed_on_a_machine_with_no_fonts(name, no_system_fonts):
    page = pages_of(Paragraph(name))[0]

    assert name in text_on(page)
    top = page.render(crop=(0, page.get_height() / 2, 0, 0)).to_pil().convert("L")
    assert top.getextrema()[0] < 128  # a font that is not embedded leaves the page blank


def test_hebrew_runs_from_the_right_and_its_numbers_do_not():
    assert left_to_right("To אור 12 (בעמ), 4.00") == "To (מעב) 12 רוא, 4.00"


def test_arabic_letters_are_joined():
    meem_first, hah, meem, dal_last = "\ufee3", "\ufea4", "\ufee4", "\ufeaa"
    assert left_to_right("محمد") == dal_last + meem + hah + meem_first


def test_a_letter_that_no_font_has_is_named_and_never_a_box(no_system_fonts):
    assert fonts.unprintable("Łódź 山 श\u200f\n") == "श"
    assert "Mr [U+0936]" in text_on(pages_of(Paragraph("Mr श"))[0])


def test_long_text_runs_over_numbered_pages_and_loses_nothing():
    rows = [[f"row{n}", "1.00"] for n in range(90)] + [["tall " * 2500, ""]]
    pages = pages_of(Table(["Name", "Sum"], rows), Quotation("said " * 1500), Paragraph("x" * 400))

    text = " ".join(map(text_on, pages))
    assert [text.count(word) for word in ("row", "tall", "said", "x")] == [90, 2500, 1500, 400]
    assert text_on(pages[1]).count("Name Sum") == 1
    assert all(f"Page {n} of {len(pages)}" in text_on(page) for n, page in enumerate(pages, 1))


@pytest.mark.parametrize(("paper", "width"), [("A4", 595), ("Letter", 612)])
def test_an_envelopes_window_shows_the_whole_address_and_nothing_else(paper, width):
    to = ["A company with a very long name indeed, Limited " * 2, *"abcdef"]
    head = Letterhead("Northwind", ["1 Quay Street"], to, ["1 May 2026"])
    page = pages_of(
        Paragraph("Debt"), Link("Pay", "https://x.example"), paper=paper, letterhead=head
    )[0]

    left, right, top, bottom = (mm * POINTS_A_MM for mm in (15, 120, 45, 90))
    height = page.get_height()
    seen = page.get_textpage().get_text_bounded(left, height - bottom, right, height - top)
    assert seen.split() == " ".join(to).split()
    assert round(page.get_width()) == width
