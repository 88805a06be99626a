"""The flags with which a table is run on a corpus or file of the user's choosing."""

from pathlib import Path

from absl import flags

from sentiment_zoo.data import Dataset, list_corpora, load_corpus, read_labelled, read_unanimous

DATA = flags.DEFINE_string("data", None, "A corpus name or a file; never substituted.")
TEXT_COLUMN = flags.DEFINE_string("text_column", None, "The file's column of texts.")
LABEL_COLUMNS = flags.DEFINE_list(
    "label_columns", [], "Its column of labels. With several, only unanimous rows are kept."
)


def load_own_data(source: str) -> tuple[Dataset, str, list[str]]:
    """The rows, a name for them, and any remarks for the report."""
    if source in list_corpora():
        return load_corpus(source).pooled(), source, []
    path = Path(source).expanduser()
    if len(LABEL_COLUMNS.value) > 1:
        data, agreement = read_unanimous(path, LABEL_COLUMNS.value, TEXT_COLUMN.value)
        return data, path.name, [f"Agreement among the label columns: {agreement}"]
    return read_labelled(path, TEXT_COLUMN.value, *LABEL_COLUMNS.value), path.name, []
