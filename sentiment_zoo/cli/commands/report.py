import itertools
from argparse import Namespace
from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.columns import Columns
from sentiment_zoo.files.dates import read_dates
from sentiment_zoo.files.names import PEOPLE, is_named
from sentiment_zoo.quiet_import import import_tensorflow


def run(arguments: Namespace) -> None:
    check_output(arguments.out, (".html", ".htm"), arguments.data)
    min_size = arguments.min_size
    with rows_to_label(arguments, [arguments.date_column, arguments.group_column]) as table:
        columns, lines = table.whole()
    table.log_reading(len(lines))
    has_text = [bool(text.strip()) for text in columns.cells[table.text_column]]

    def cells(column: int) -> list[str]:
        return list(itertools.compress(columns.cells[column], has_text))

    texts = cells(table.text_column)
    if len(texts) < min_size:
        raise InputError(f"A report needs {min_size} texts to stay anonymous; found {len(texts)}.")
    group_column = _group_column(columns, arguments.group_column, table.text_column)
    dates = []
    if arguments.date_column:
        dates = read_dates(cells(columns.find(arguments.date_column, "--date_column")))
    undated = dates.count(None)

    import_tensorflow()
    from sentiment_zoo import mood

    classifier = sz.load(arguments.model)
    chosen = classifier.labels_.choose(classifier.predict_proba(texts))
    overall = mood.Shares.of("All", chosen)
    groups = None
    if group_column is not None:
        groups = mood.by_group(chosen, cells(group_column), columns.names[group_column], min_size)
    page = mood.render_page(
        classifier.labels_.names,
        overall,
        mood.by_period(chosen, dates, min_size) if any(dates) else None,
        groups,
        mood.driving_phrases(texts, chosen, classifier.predict_proba, min_size),
        {
            "source": Path(columns.source).name,
            "model": Path(arguments.model or "general").absolute().name,
            "min_size": min_size,
            "empty_texts": len(lines) - len(texts),
            "undated_texts": undated,
        },
    )
    with replacing_file(arguments.out) as draft:
        draft.write_text(page, "utf-8", errors="replace")
    if arguments.json:
        shares = dict(zip(classifier.labels_.names, overall.values, strict=True))
        counts = {"texts": len(texts), "undated": undated}
        print_json({"report": str(arguments.out), **counts, "shares": shares})
    else:
        print(arguments.out)


def _group_column(columns: Columns, name: str | None, text_column: int) -> int | None:
    if not name:
        return None
    column = columns.find(name, "--group_column")
    if column == text_column:
        raise InputError("The texts cannot be the groups: a report quotes no text.")
    if is_named(columns.names[column], PEOPLE):
        raise InputError(f"Column {columns.names[column]!r} names people: a report shows none.")
    return column
