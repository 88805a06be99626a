"""The networks of the separable CNN paper's two tables, and the form of its claims."""

from sentiment_zoo.evaluation.claims import Beats
from sentiment_zoo.studies.comparison import TABLE3_NETWORKS

NETWORKS = TABLE3_NETWORKS


def gain(rival: str, metric: str, points: float) -> Beats:
    return Beats(
        f"separable_cnn over {rival}: {metric}", ["separable_cnn"], [rival], metric, points
    )
