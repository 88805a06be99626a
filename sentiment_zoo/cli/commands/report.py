from argparse import Namespace
from pathlib import Path

from sentiment_zoo.atomic import replacing_file
from sentiment_zoo.cli.display import print_json
from sentiment_zoo.cli.files import check_output, rows_to_label
from sentiment_zoo.cli.models import load_model
from sentiment_zoo.console import say
from sentiment_zoo.data.user_files import labels_in
from sentiment_zoo.errors import InputError
from sentiment_zoo.files.dates import read_dates
from sentiment_zoo.files.people import holds_people
from sentiment_zoo.files.topic_files import read_topics


def run(arguments: Namespace) -> None:
    check_output(arguments.out, (".html", ".htm"), arguments.data)
    topics = read_topics(arguments.topics) if arguments.topics else None
    names = {
        flag: getattr(arguments, flag) for flag in ("date_column", "group_column", "label_column")
    }
    with rows_to_label(arguments, list(names.values())) as table:
        columns, lines = table.whole()
    table.log_reading(len(lines))
    found = {flag: columns.find(name, f"--{flag}") for flag, name in names.items() if name}
    dates, groups, labels = (
        columns.cells[found[flag]] if flag in found else None for flag in names
    )

    group_name = columns.names[found["group_column"]] if groups else ""
    if found.get("group_column") == table.text_column:
        raise InputError("The texts cannot be the groups: a report quotes no text.")
    if groups and holds_people(group_name, groups):
        raise InputError(
            f"Column {group_name!r} holds people or contact details, and a report shows none. "
            "Group by something that many people share, such as a shop or a product."
        )

    model = load_model(arguments)
    from sentiment_zoo import mood

    comments = mood.Comments(
        columns.cells[table.text_column],
        read_dates(dates) if dates else None,
        groups,
        list(map(labels_in, labels)) if labels else None,
        group_name,
    )
    options = mood.ReportOptions(arguments.min_size, topics, arguments.examples, arguments.language)
    report = {
        "report": str(arguments.out),
        "source": Path(columns.source).name,
        "model": Path(arguments.model or "general").absolute().name,
        **mood.build_report(comments, model, options),
    }
    with replacing_file(arguments.out) as draft:
        draft.write_text(mood.render_page(report), "utf-8", errors="replace")
    if arguments.json:
        print_json(report)
    else:
        say("\n".join(report["summary"]))
        print(arguments.out)
