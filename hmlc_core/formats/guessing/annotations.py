"""Where a file of Gene Ontology annotations has each field."""

import re
from itertools import product

from hmlc_core.formats.files import File
from hmlc_core.schema import FileSchema

# "last" is the last field that every line has. In GPAD 2, one field holds the database and the identifier.
GAF = {"database": 0, "id": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "last": 14}
GPAD_1 = {"database": 0, "id": 1, "qualifier": 2, "term": 3, "evidence": 5, "last": 9}
GPAD_2 = GPAD_1 | {"id": 0, "qualifier": 1}
GENE2GO = {"species": 0, "id": 1, "term": 2, "evidence": 3, "qualifier": 4, "last": 7}
GENE2GO_HEADINGS = {
    "species": "tax_id",
    "id": "geneid",
    "term": "go_id",
    "evidence": "evidence",
    "qualifier": "qualifier",
}
QUICKGO_HEADINGS = {
    "database": "gene product db",
    "id": "gene product id",
    "symbol": "symbol",
    "term": "go term",
    "evidence": "go evidence code",
    "qualifier": "qualifier",
}
DELIMITERS = "\t,;"  # the last two where a spreadsheet has saved the file
TERM = re.compile(r"(?!RO:|BFO:)[A-Za-z]+[:_]\d{7}")  # GPAD 2 has a relation, from RO or BFO, before the term


def guess_fields(file: File, schema: FileSchema) -> None:
    """Decide the delimiter and the places of the fields: by a header, or else by where the first line has its term."""
    lines = file.text[:1_000_000].split("\n")
    top = lines[0].lower()
    if "geneid" in top and "go_id" in top and not top.startswith("#format:"):  # older releases only describe them
        return _by_headings(file, schema, top, GENE2GO_HEADINGS)
    for number, line in enumerate(lines[:20], 1):  # a title may stand above the header
        if QUICKGO_HEADINGS["id"] in line.lower():
            schema.first_line = number
            return _by_headings(file, schema, line.lower(), QUICKGO_HEADINGS)
    schema.delimiter, schema.places = _by_term(lines)


def _by_headings(file: File, schema: FileSchema, line: str, headings: dict[str, str]) -> None:
    schema.delimiter = max(DELIMITERS, key=line.count)
    header = schema.header = [cell.strip(' "#') for cell in line.split(schema.delimiter)]
    schema.places = {"last": len(header) - 1}
    for field, heading in headings.items():
        if heading in header:
            schema.places[field] = header.index(heading)
        elif field not in ("species", "database", "symbol"):
            raise file.error(schema.first_line, f"{schema.kind} has a column {heading}, which this file lacks.")


def _by_term(lines: list[str]) -> tuple[str, dict[str, int]]:
    """The comments that name the format are often cut off."""
    for line, delimiter in product(lines, DELIMITERS):
        cells = [cell.strip(' "') for cell in line.split(delimiter, 5)]
        if len(cells) < 6 or cells[0].startswith(("!", "#")):
            continue
        if TERM.fullmatch(cells[2]) and cells[0].isdigit():
            return delimiter, GENE2GO
        if TERM.fullmatch(cells[3]):
            return delimiter, GPAD_2 if cells[1] in ("", "NOT") else GPAD_1
        if TERM.fullmatch(cells[4]):
            return delimiter, GAF
    return "\t", GAF
