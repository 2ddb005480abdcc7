import datetime as dt
import io

import xlsxwriter


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return data.getvalue()


def test_every_sheet_with_a_text_column_is_read(saved, caplog):
    english = [[], ["News"], ["Text", "Date", "code"], ["a", dt.date(2024, 1, 2), "007"], []]
    english += [["b", 45293.75, 12]]
    data = workbook(en=english, notes=[["Kept by the desk"]], empty=[], zh=[["正文"], ["丙"]])
    documents = saved("a.xlsx", data)
    assert [(d.id, d.source.row, d.text, d.date, d.meta) for d in documents] == [
        ("a.xlsx:en:1", 4, "a", "2024-01-02", {"code": "007"}),
        ("a.xlsx:en:2", 6, "b", "2024-01-02T18:00:00", {"code": "12"}),
        ("a.xlsx:zh:1", 2, "丙", None, {}),
    ]
    assert str(documents[0].source).endswith("a.xlsx, sheet en, row 4")
    assert "sheet notes: skipped" in caplog.text


def test_each_sheet_has_its_own_order_of_dates(saved):
    top = [["text", "date"], ["a", "01/02/2024"]]
    data = workbook(uk=[*top, ["b", "13/02/2024"]], us=[*top, ["b", "02/13/2024"]])
    assert [d.date for d in saved("a.xlsx", data)[::2]] == ["2024-02-01", "2024-01-02"]


def test_a_workbook_without_a_text_column_lists_its_columns(saved):
    [document] = saved("a.xlsx", workbook(one=[["story", "desk"], ["a", "b"]]))
    assert "'story', 'desk'" in document.error


def test_a_stray_far_cell_is_refused_before_the_grid_is_made(saved):
    rows = [["text"], ["a"], *[[]] * 20_000, [*[None] * 6000, "x"]]
    [document] = saved("a.xlsx", workbook(one=rows))
    assert "delete the unused rows" in document.error
