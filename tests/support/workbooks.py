"""Workbooks, from another library than the one that reads them."""

import io

import xlsxwriter


def workbook(*tabs):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in tabs:
            tab = book.add_worksheet()
            for number, row in enumerate(rows):
                tab.write_row(number, 0, row)
    return file.getvalue()
