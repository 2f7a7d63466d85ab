"""Makes saved.zip: a workbook, a text and a deck with hidden content, each also as LibreOffice saves it.

Needs soffice, openpyxl, python-docx and python-pptx. Each hidden word begins with "secret".
"""

import datetime
import subprocess
import tempfile
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.enum.style import WD_STYLE_TYPE


def workbook(path: Path) -> None:
    book = openpyxl.Workbook()
    staff = book.worksheets[0]
    staff.title = "Staff"
    staff.append(["Name", "Salary", "Points", "Bonus", "Since", "Share", "Active"])
    for name, points in [("Ann", 10), ("secretrow", 500), ("Bo", 20), ("Cy", 30), ("Di", 40)]:
        staff.append([name, "secretcolumn", points, "secretnarrow", datetime.date(2024, 3, 5), 0.12345, True])
        staff.cell(staff.max_row, 6).number_format = "0%"
    staff.column_dimensions["B"].hidden = True
    staff.column_dimensions["D"].hidden = True
    staff.row_dimensions[3].hidden = True
    staff.row_dimensions.group(4, 5, hidden=True)

    orders = book.create_sheet("Orders")
    for row in [["Town", "Crates"], ["Hull", 1], ["Leeds", 2], ["Hull", 4]]:
        orders.append(row)
    orders.auto_filter.ref = "A1:B4"
    orders.auto_filter.add_filter_column(0, ["Hull"])
    orders.row_dimensions[3].hidden = True
    orders["A9"] = "secretbelow"
    orders.row_dimensions[9].hidden = True

    for state in ("hidden", "veryHidden"):
        sheet = book.create_sheet(f"Plans {len(state)}")
        sheet["A1"] = f"secretsheet{len(state)}"
        sheet.sheet_state = state
    book.save(path)


def text(path: Path) -> None:
    document = docx.Document()
    for name, kind in [("Aside", WD_STYLE_TYPE.CHARACTER), ("Draft", WD_STYLE_TYPE.PARAGRAPH)]:
        document.styles.add_style(name, kind).font.hidden = True
    document.styles.add_style("Later draft", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Draft"]
    paragraph = document.add_paragraph("The rent is ")
    paragraph.add_run("secretdirect 机密 ").font.hidden = True
    paragraph.add_run("secretstyled ", style="Aside")
    paragraph.add_run("due monthly.")
    document.add_paragraph("secretparagraph ", style="Later draft").add_run("Keys are at the desk.").font.hidden = False
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, ["Parking", "secretcell"]):
        cell.paragraphs[0].add_run(words).font.hidden = words.startswith("secret")
    document.save(str(path))


def deck(path: Path) -> None:
    slides = pptx.Presentation()
    for words in [("Welcome", "Doors open", "Smile"), ("secrettitle", "secretbody", "secretnotes"), ("Close", "Lunch follows", "Wave")]:
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.placeholders[0].text, slide.placeholders[1].text, slide.notes_slide.notes_text_frame.text = words
    slides.slides[1].element.set("show", "0")
    slides.save(str(path))


with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(Path(__file__).with_name("saved.zip"), "w", zipfile.ZIP_DEFLATED) as saved:
    for make, name, others in [(workbook, "pay.xlsx", "xls ods"), (text, "lease.docx", "doc odt rtf"), (deck, "talk.pptx", "ppt odp")]:
        make(Path(folder, name))
        for extension in others.split():
            subprocess.run(["soffice", "--headless", "--convert-to", extension, name], cwd=folder, check=True)
    for file in sorted(Path(folder).iterdir()):
        saved.write(file, file.name)
