"""The rows that hold nobody's opinion, and would distort the shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from sentiment_zoo.data.same_text import text_key
from sentiment_zoo.files.cells import as_column
from sentiment_zoo.inference.notes import notes_on

DUPLICATE, TOO_FEW = "mass duplicate", "too few to show"

# Many people write 好评, or 物流很快，质量很好, on their own. They do not write the same long text.
_LONGEST_COMMON_TEXT = 14
_MASS = 10


def reasons_to_set_aside(texts: Sequence[str], only_chinese: bool) -> np.ndarray:
    """Give each text's reason, or an empty string. Of a mass duplicate, the first copy stays."""
    reasons = notes_on(as_column(texts, pa.string()), only_chinese)
    keys = pd.Series(list(map(text_key, texts)), dtype=object)
    copies = keys.groupby(keys).transform("size")
    is_mass = (copies >= _MASS) & (keys.map(len) > _LONGEST_COMMON_TEXT) & keys.duplicated()
    reasons[is_mass.to_numpy() & (reasons == "")] = DUPLICATE
    return reasons
