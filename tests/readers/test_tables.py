import pytest

from shapeseek.errors import ShapeseekError
from shapeseek.geometry.tables import read_labels, read_lines, read_records

LABELS = ["chair", "text", "café table, round"]
COLUMNS = ["path", "description"]


@pytest.mark.parametrize(
    "content",
    [
        "chair\ntext\ncafé table, round".encode(),
        "\ufeff\r\n chair \r\n\r\ntext\r\n# a note\r\ncafé\xa0table, round\r\n".encode(),
        "chair\rtext\rcafé table, round".encode("utf-16"),
        'Labels\nchair,\n,\ntext,\n"café table, round",\n'.encode(),
        "My furniture list\n\nlabel\nchair\ntext\ncafé table, round\n".encode(),
        "Furniture:\nchair\ntext\ncafé table, round\n".encode(),
        "id;Class\n1;chair\n2;text\n3;café table, round\n".encode(),
        "```text\nchair\ntext\ncafé table, round\n```\n".encode(),
        'label\nchair\ntext\n"café table,\nround"\n'.encode(),
        'id,query\n1,chair\n2,text\n3,"café table,\nround"\n'.encode(),
    ],
)
def test_lists(content):
    assert read_lines(content) == LABELS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n\n", "no entries"),
        (b"chair;table;lamp", "several columns"),
        (b"1\tchair\n2\ttable", "several columns"),
        (b"id,query\n\n1,a chair, red", "line 3, has 3 cells"),
        ("chair\ncafé".encode("latin-1"), r"not UTF-8 text \(line 2\)"),
        (b"PK\x03\x04\0\0", "not a text table"),
    ],
)
def test_faulty_lists(content, cause):
    with pytest.raises(ShapeseekError, match=cause):
        read_lines(content)


def test_labels_may_all_be_on_one_line():
    assert (
        read_labels(b"chair,coffee table\n")
        == read_labels(b"chair\ncoffee table")
        == ["chair", "coffee table"]
    )


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ShapeseekError, match=r"gone\.txt cannot be opened"):
        read_lines(tmp_path / "gone.txt")


@pytest.mark.parametrize(
    "content",
    [
        'path,description\na.obj,"red, tall"\nb.obj,\n',
        "\ufeffMy models;\r\n\r\n Description ;PATH\r\nred, tall;a.obj\r\n;\r\n;b.obj",
        'id\tpath\tdescription\t\n1\ta.obj\t"red, tall"\t\nid\tpath\tdescription\n2\tb.obj\t\t\n',
        '"path", "description"\n# a note\n"a.obj", "red, tall"\n\n"b.obj", ""\n',
    ],
)
def test_records(content):
    assert read_records(content.encode(), COLUMNS) == [
        {"path": "a.obj", "description": "red, tall"},
        {"path": "b.obj", "description": ""},
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a.obj,red\n", "no header row with the columns path, description"),
        (b"path,description\n\na.obj,red, tall\n", "line 3, has 3 cells"),
        (b'path,description\na.obj,"red\nb.obj,blue\n', "line 2, opens a quotation mark"),
        (b"path,description,Description\n", "two columns headed"),
    ],
)
def test_faulty_records(content, cause):
    with pytest.raises(ShapeseekError, match=cause):
        read_records(content, COLUMNS)
