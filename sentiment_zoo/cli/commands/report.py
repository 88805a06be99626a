from argparse import Namespace
from pathlib import Path

import sentiment_zoo as sz
from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.data.cells import names_people
from sentiment_zoo.data.dates import read_dates
from sentiment_zoo.data.user_files import say_what_was_read
from sentiment_zoo.errors import InputError
from sentiment_zoo.quiet_import import import_tensorflow


def run(arguments: Namespace) -> None:
    check_output(arguments.out, (".html", ".htm"), arguments.data)
    date_name, group_name, min_size = (
        arguments.date_column,
        arguments.group_column,
        arguments.min_size,
    )
    with rows_to_label(arguments, list(filter(None, [date_name, group_name]))) as sheets:
        whole, text_column = sheets.whole()
    say_what_was_read(whole, len(whole.rows), text_column)
    numbered = zip(whole.line_numbers, whole.rows, strict=True)
    sheet = whole.holding((line, row) for line, row in numbered if row[text_column].strip())
    texts = sheet.column(text_column)
    if len(texts) < min_size:
        raise InputError(f"A report needs {min_size} texts to stay anonymous; found {len(texts)}.")
    dates = date_name and read_dates(
        sheet.column(sheet.find(date_name, "--date_column")),
        lambda row: f"line {sheet.line_numbers[row]} of {sheet.source}",
    )
    group_column = sheet.find(group_name, "--group_column") if group_name else None
    if group_column == text_column:
        raise InputError("The texts cannot be the groups: a report quotes no text.")
    if group_column is not None and names_people(sheet.names[group_column]):
        raise InputError(f"Column {sheet.names[group_column]!r} names people: a report shows none.")

    import_tensorflow()
    from sentiment_zoo import mood

    classifier = sz.load(arguments.model)
    chosen = classifier.labels_.choose(classifier.predict_proba(texts))
    overall = mood.Shares.of("All", chosen)
    groups = None
    if group_column is not None:
        groups = mood.by_group(
            chosen, sheet.column(group_column), sheet.names[group_column], min_size
        )
    page = mood.render_page(
        classifier.labels_.names,
        overall,
        mood.by_period(chosen, dates, min_size) if dates else None,
        groups,
        mood.driving_phrases(texts, chosen, classifier.predict_proba, min_size),
        {
            "source": Path(sheet.source).name,
            "model": Path(arguments.model or "general").absolute().name,
            "min_size": min_size,
            "empty_texts": len(whole.rows) - len(texts),
        },
    )
    with replacing_file(arguments.out) as draft:
        draft.write_text(page, "utf-8", errors="replace")
    if arguments.json:
        shares = dict(zip(classifier.labels_.names, overall.values, strict=True))
        print_json({"report": str(arguments.out), "texts": len(texts), "shares": shares})
    else:
        print(arguments.out)
