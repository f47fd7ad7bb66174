"""Whose each file is. The properties build a class, name its files, and ask for the class back."""

import os
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmlesson.course.errors import CommandError
from svmlesson.course.grading import submissions
from svmlesson.course.grading.layouts import Known, origins
from svmlesson.course.grading.submissions import open_files
from svmlesson.course.sheets.notebook import Unreadable

# The paths, and the key of each one's owner. None is a file that is nobody's.
READ = {
    "plain": {
        "ann.ipynb": "ann",
        "bo/My sheet (1).ipynb": "bo",
        "bo/.ipynb_checkpoints/a.ipynb": None,
        "__MACOSX/._ann.ipynb": None,
        ".DS_Store": None,
    },
    "canvas": {
        "doejo_12_345_sheet_01-1.ipynb": "doejo 12",
        "doejo_12_346_a.pdf": "doejo 12",
        "山田太郎_LATE_7_88_課題.ipynb": "山田太郎 7",
        "lee_9_text.html": "lee 9",
    },
    "a Canvas group": {"team_1_4711_901_sheet_01.ipynb": "team_1 4711"},
    "Canvas groups": {"svm_1_4711_901_a.ipynb": "svm_1 4711", "knn_1_4712_902_a.ipynb": "knn_1 4712"},
    "a student's number in Canvas": {"a_4711_901_20271234_a.ipynb": "a 4711", "b_4712_902_b.ipynb": "b 4712"},
    "moodle": {
        "Jo Doe_31_assignsubmission_file_/a.ipynb": "Jo Doe 31",
        "Jo Doe_31_assignsubmission_file_/b.ipynb": "Jo Doe 31",
        "Jo Doe_32_assignsubmission_file/a.ipynb": "Jo Doe 32",
    },
    "moodle without folders": {"Jo_31_assignsubmission_file_a_1_2_b.ipynb": "Jo 31"},
    "dates": {f"{name}_2027_11_svm.ipynb": f"{name}_2027_11_svm" for name in "ab"},
    "a sheet's number": {f"sheet_01_100{k}_a.ipynb": f"sheet_01_100{k}_a" for k in range(3)},
    "one such file": {"sheet_1_1003_cy.ipynb": "sheet_1_1003_cy"},
    "wrapped": {f"week1/submissions/{name}.ipynb": name for name in "abc"},
    "one student's folder": {"ann/sheet_01.ipynb": "ann"},
    "a Mac's spelling": {unicodedata.normalize("NFD", "ゴトウ.ipynb"): "ゴトウ"},
}
# The paths, then each layout that tells them apart, with the keys that it gives.
UNCLEAR = {
    "sections": (["A/a.ipynb", "A/b.ipynb", "B/c.ipynb"], {"files": "a b c", "folders": "A A B"}),
    "sections of folders": (["A/a/s.ipynb", "A/b/s.ipynb", "B/c/s.ipynb"], {"subfolders": "a b c"}),
    "small sections": (["A/sheet_01_cy.ipynb", "B/bo.ipynb"], {"files": "bo sheet_01_cy", "folders": "A B"}),
    "one student's two": (["ann/sheet_01.ipynb", "ann/Untitled.ipynb"], {"folders": "ann ann"}),
    "one late file": (["late/a.ipynb"], {"files": "a", "folders": "late"}),
    "one Canvas ID": (
        ["s_1_1001_a.ipynb", "s_1_1002_b.ipynb"],
        {"files": "s_1_1001_a s_1_1002_b", "canvas": "s 1 s 1"},
    ),
}


def make_zip(path, names):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, "content")
    return path


def keys(source, layout="", encoding="utf-8"):
    with open_files(source, source / "grades", encoding) as files:
        whose = origins([file.parts for file in files], layout, Known())
        assert all(file.read() == b"content" for file in files if file.parts[-1])
        return sorted(whose[file.parts].student.key for file in files if file.parts[-1])


@pytest.mark.parametrize("owners", READ.values(), ids=READ)
def test_a_zip_and_its_unpacked_folder_give_the_same_students(tmp_path, owners):
    wanted = sorted(filter(None, owners.values()))
    assert keys(make_zip(tmp_path / "class.zip", owners)) == wanted
    with zipfile.ZipFile(tmp_path / "class.zip") as archive:
        archive.extractall(tmp_path / "class")
    assert keys(tmp_path / "class") == wanted


@pytest.mark.parametrize(("names", "readings"), UNCLEAR.values(), ids=UNCLEAR)
def test_a_layout_with_two_readings_must_be_named(tmp_path, names, readings):
    archive = make_zip(tmp_path / "class.zip", names)
    with pytest.raises(CommandError, match="--layout"):
        keys(archive)
    for layout, wanted in readings.items():
        assert " ".join(keys(archive, layout)) == wanted


def test_the_roster_settles_which_number_is_the_canvas_id():
    paths = [("cs_229_4711_901_a.ipynb",), ("cs_230_4712_902_a.ipynb",)]
    with pytest.raises(CommandError, match="--roster"):
        origins(paths, "", Known())
    assert [
        origin.student.id for origin in origins(paths, "", Known(canvas_ids={"4711", "4712"})).values()
    ] == ["4711", "4712"]


words = st.sampled_from(["a", "bo", "山田", "sheet", "01", "1", "12", "2027", "1001", "1002", "(1)", "LATE"])
names = st.lists(words, min_size=1, max_size=4).map("_".join)
wrappers = st.lists(st.sampled_from(["week1", "submissions"]), max_size=2).map(tuple)


@settings(max_examples=300)
@given(
    st.lists(names, min_size=1, max_size=6, unique=True),
    st.sampled_from(["{}.ipynb", "sheet_1_{}.ipynb", "hw_2_{}_x.ipynb", "{}/a.ipynb", "{}/a_1_2_b.ipynb"]),
    wrappers,
    st.booleans(),
)
def test_two_students_are_never_merged(students, pattern, wrapper, in_sections):
    sections = [("AB"[k % 2],) * in_sections for k in range(len(students))]
    paths = [
        (*wrapper, *at, *pattern.format(name).split("/")) for name, at in zip(students, sections, strict=True)
    ]
    try:
        whose = origins(paths, "", Known())
    except CommandError as refusal:
        assert "--layout" in str(refusal) or "--roster" in str(refusal)
    else:
        assert len({whose[path].student.identity for path in paths}) == len(students)


@settings(max_examples=200)
@given(
    st.dictionaries(st.integers(100, 10**7), st.tuples(names, st.booleans()), min_size=1, max_size=6),
    st.sampled_from(
        ["{letter}_{late}{id}_{file}_{original}.ipynb", "{letter} Y_{id}_assignsubmission_file/{original}"]
    ),
    wrappers,
)
def test_a_platforms_download_gives_its_ids(students, pattern, wrapper):
    paths = {}
    for k, (user, (original, late)) in enumerate(students.items()):
        fields = {"letter": "abcdef"[k], "late": "LATE_" * late, "file": 10**8 + k, "original": original}
        paths[(*wrapper, *pattern.format(id=user, **fields).split("/"))] = (
            str(user),
            late and "late" in pattern,
        )
    assert {
        path: (origin.student.id, origin.late) for path, origin in origins(list(paths), "", Known()).items()
    } == paths


def test_an_empty_folder_is_a_student_and_paths_that_leave_the_archive_are_only_names(tmp_path):
    archive = make_zip(tmp_path / "a.zip", ["class/", "../class/ann.ipynb", "/class/bo/a.ipynb", "class/cy/"])
    with open_files(archive, tmp_path) as files:
        whose = origins([file.parts for file in files], "", Known())
    assert [origin.student.key for origin in whose.values()] == ["ann", "bo", "cy"]
    assert list(tmp_path.iterdir()) == [archive]


def test_names_from_japanese_windows_need_their_encoding(tmp_path):
    raw = "山田".encode("cp932")
    archive = make_zip(tmp_path / "a.zip", ["NAME.ipynb"])
    archive.write_bytes(archive.read_bytes().replace(b"NAME", raw))
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / os.fsdecode(raw + b".ipynb")).write_text("content")
    for source in archive, tmp_path / "class":
        with pytest.raises(CommandError, match="--encoding cp932"):
            keys(source)
        assert keys(source, encoding="cp932") == ["山田"]


def test_results_kept_among_the_submissions_are_no_student(tmp_path):
    (tmp_path / "grades").mkdir()
    (tmp_path / "grades" / "grades.csv").touch()
    assert keys(tmp_path) == []


def test_a_link_out_of_the_folder_is_not_followed(tmp_path, course):
    (tmp_path / "ann.ipynb").symlink_to(course.master)
    with pytest.raises(Unreadable, match="not a plain file"):
        keys(tmp_path)


def test_oversized_and_broken_input_is_refused(tmp_path, monkeypatch):
    archive = make_zip(tmp_path / "a.zip", ["ann.ipynb", "bo.ipynb"])
    monkeypatch.setattr(submissions, "MAX_NOTEBOOK_BYTES", 3)
    with pytest.raises(Unreadable, match="is over"):
        keys(archive)
    monkeypatch.setattr(submissions, "MAX_ARCHIVE_BYTES", 10)
    with pytest.raises(CommandError, match="unpacks to more than"):
        keys(archive)
    archive.write_bytes(archive.read_bytes()[:50])
    with pytest.raises(CommandError, match="Download it again"):
        keys(archive)
