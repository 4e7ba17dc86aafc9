"""What a file's bytes are, whatever its name says."""

import io
import re

from scoregrid.base.errors import InputError
from scoregrid.reading.delimited import read_delimited
from scoregrid.reading.records import read_json
from scoregrid.reading.sheet import Sheet

_SPREADSHEET = "is a spreadsheet, not text; save the sheet as CSV"
_ARCHIVE = "is a compressed archive; unpack it and give the files inside"
_SIGNATURES = {
    rb"(?s)PK\x03\x04.*(?:\[Content_Types\]|xl/|docProps/|_rels/|opendocument)": _SPREADSHEET,
    rb"\xd0\xcf\x11\xe0": _SPREADSHEET,
    rb"PK\x03\x04|PK\x05\x06": "is a zip archive; unpack it and give the files inside",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd": _ARCHIVE,
    rb"%PDF": "is a PDF document, not a results file",
    rb"PAR1": "is a Parquet file; load it with pandas or Polars and pass the frame",
}


def read_contents(data: bytes) -> Sheet:
    """The table in a CSV or a JSON file."""
    import charset_normalizer

    for signature, complaint in _SIGNATURES.items():
        if data[:2] == signature[4:6] == b"PK" or not signature.startswith(b"(?s)"):
            if re.match(signature, data[:4096]):
                raise InputError(complaint)
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8")
    text = str(decoded).lstrip("\ufeff").rstrip("\x1a\0")
    if not text or text.isspace():
        raise InputError("is empty")
    if re.match(r"(?i)\s*<(?:!|\?xml|html|head|body|meta|script|title|div|table|h1|p>)", text):
        raise InputError("is a web page, not a results file; download the CSV or JSON file itself")
    if re.match(r'\s*(?:\{\s*["}]|\[\s*[{\[\]])', text):
        return read_json(text)
    return read_delimited(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8"))
