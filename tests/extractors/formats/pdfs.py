"""Builds small PDFs. A page is a list of pieces of its content stream, most of them made by `text`."""

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
IMAGE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


def text(x, y, words, size=10, font="plain"):
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET"


def lines(x, y, rows, size=10, font="plain"):
    return [text(x, y - 1.2 * size * index, row, size, font) for index, row in enumerate(rows) if row]


def rule(x, y, to_x, to_y):
    return f"{x} {y} m {to_x} {to_y} l S"


def tagged(mark, piece):
    return f"/Span << /MCID {mark} >> BDC {piece} EMC"


def build(pages, bookmarks=(), info="", trailer="", links=(), tags=()):
    """`bookmarks` are (title, page number), all at the top level. `links` are (box, address), on every page.

    `tags` are the first page's structure: each is (type, *children), and a child is a tag or a mark.
    """
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding /WinAnsiEncoding >>"
        for name, base in FONTS.items()
    )
    first_mark = 5 + 2 * len(pages)
    last_mark = first_mark + len(bookmarks) - 1
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> >> >>",
        f"<< /First {first_mark} 0 R /Last {last_mark} 0 R >>" if bookmarks else "<< >>",
        f"<< {info} >>",
    ]
    marks = " ".join(f"<< /Subtype /Link /Rect [{box}] /A << /S /URI /URI ({to}) >> >>" for box, to in links)
    for page in pages:
        stream = "\n".join(page)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /StructParents 0 /Annots [{marks}] /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    for number, (title, page) in enumerate(bookmarks, first_mark):
        following = f"/Next {number + 1} 0 R" if number < last_mark else ""
        objects.append(f"<< /Title ({title}) /Parent 3 0 R /Dest [{3 + 2 * page} 0 R /Fit] {following} >>")
    if tags:
        _add_structure(objects, tags)
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R /Info 4 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{end}".encode("cp1252")


def _add_structure(objects, tags):
    owners = {}

    def add(tag, parent):
        objects.append("")
        number, children = len(objects), []
        for child in tag[1:]:
            if isinstance(child, int):
                owners[child] = number
            children.append(str(child) if isinstance(child, int) else add(child, number))
        objects[number - 1] = (
            f"<< /Type /StructElem /S /{tag[0]} /P {parent} 0 R /Pg 5 0 R /K [{' '.join(children)}] >>"
        )
        return f"{number} 0 R"

    objects.append("")
    root = len(objects)
    document = add(("Document", *tags), root)
    parents = " ".join(f"{owners[mark]} 0 R" if mark in owners else "null" for mark in range(max(owners) + 1))
    objects[root - 1] = f"<< /Type /StructTreeRoot /K [{document}] /ParentTree << /Nums [0 [{parents}]] >> >>"
    objects[0] = objects[0].replace(">>", f"/MarkInfo << /Marked true >> /StructTreeRoot {root} 0 R >>")
