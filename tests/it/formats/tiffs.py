"""Makes tiffs.zip: one line of text in each kind of TIFF that scanners write. Needs Pillow."""

import io
import struct
import zipfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

FILL_ORDER, ROWS_PER_STRIP, FAX_OPTIONS = 266, 278, 292


def saved(picture: Image.Image, kind: str = "TIFF", **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def old_jpeg(picture: Image.Image) -> bytes:
    """Pillow no longer writes this kind, which is a whole JPEG behind a TIFF's header."""
    jpeg, start = saved(picture, "JPEG"), 200
    tags = {256: picture.width, 257: picture.height, 258: 8, 259: 6, 262: 6, 273: start, 277: 3, 279: len(jpeg), 513: start, 514: len(jpeg)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return (b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries).ljust(start, b"\0") + jpeg


page = Image.new("RGB", (750, 140), "white")
ImageDraw.Draw(page).text((20, 45), "The crates leave the harbour on Monday.", "navy", ImageFont.load_default(36))
inked = page.convert("L").point(lambda shade: 255 * (shade > 140)).convert("1")
files = {
    "group3": saved(inked, compression="group3", tiffinfo={ROWS_PER_STRIP: 64}),
    "group3-2d-reversed": saved(inked, compression="group3", tiffinfo={FAX_OPTIONS: 5, FILL_ORDER: 2}),
    "group3-standard": saved(inked.resize((750, 70)), compression="group3", dpi=(204, 98)),
    "group4-reversed": saved(inked, compression="group4", tiffinfo={FILL_ORDER: 2}),
    "huffman": saved(inked, compression="tiff_ccitt"),
    "palette": saved(page.quantize(16), compression="tiff_lzw"),
    "ycbcr": saved(page.convert("YCbCr"), compression="jpeg"),
    "old-jpeg": old_jpeg(page),
}
with zipfile.ZipFile(Path(__file__).with_name("tiffs.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
    for name, content in files.items():
        archive.writestr(f"{name}.tif", content)
