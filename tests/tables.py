"""Made-up tables."""

import csv
import io


def delimited(rows, delimiter=",", **dialect):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter, **dialect).writerows(rows)
    return content.getvalue()
