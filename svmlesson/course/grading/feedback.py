"""A page for each student, and the zip in which a platform takes them all back."""

import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from svmlesson.course.grading.totals import Grade, Results

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


def feedback_files(results: Results) -> dict[str, bytes]:
    """Each file's path in the output folder, and its content."""
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    environment.filters |= {"points": "{:g}".format, "with_code": _with_code}
    template = environment.get_template("feedback.html")
    names = Counter(grade.key.casefold() for grade in results.grades)
    pages, returned = {}, {}
    for grade in results.grades:
        name = _file_name(grade.key)
        if name != grade.key or names[name.casefold()] > 1:  # two students must never share a file
            name += "-" + hashlib.sha256(grade.key.encode()).hexdigest()[:8]
        page = template.render(results=results, sheet=results.sheet, grade=grade).encode(errors="replace")
        pages[f"feedback/{name}.html"] = page
        if grade.entry.files and not grade.status.startswith("unmarked"):
            returned[_name_for_upload(grade, name, results.sheet.number)] = page
    return pages | {"feedback.zip": _zipped(returned)}


def _file_name(text: str) -> str:
    return "_" * bool(_RESERVED.fullmatch(text)) + re.sub(r"[^\w .,@-]", "_", text)[:50]


def _name_for_upload(grade: Grade, name: str, sheet: str) -> str:
    student, page = grade.entry.student, f"feedback-{sheet}.html"
    if student.platform == "moodle":
        return f"{student.name}_{student.id}_assignsubmission_file/{page}"
    if student.platform == "canvas" and grade.entry.attachment:
        # Canvas looks for the first two numbers, so the name must hold none.
        letters = re.sub(r"[\W\d_]", "", student.name)
        return f"{letters}_{student.id}_{grade.entry.attachment}_{page}"
    return f"{name}.html"


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in files.items():
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)  # with no date, so it repeats
    return content.getvalue()


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
