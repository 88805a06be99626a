"""The dual-channel CNN less each of its parts, and the two readings of `RegionConv`."""

from typing import Any

from sentiment_zoo.evaluation.claims import Beats
from sentiment_zoo.studies import Entry

from . import protocols
from .dual_channel_paper import ON_WEIBO, WEIBO_NOTES
from .launch import launch, report

WITHOUT: dict[str, dict[str, Any]] = {
    "extended_channel": {"extended_channel": False},
    "word_cpos": {"cpos_bins": None},
    "scene_factor": {"scene_factor": False},
    "dynamic_k_max": {"k_max": False},
    "batch_norm": {"batch_norm": False},
}

# All three end in 256 filters, three words wide. Per channel, T = S, as in the paper's Eq. 7.
CONVOLUTIONS = [
    Entry("standard", "cnn"),
    Entry("full_region", "separable_cnn"),
    Entry("per_channel", "separable_cnn", {"per_channel": True, "word_filters": 256}),
]


def main() -> None:
    entries = [Entry("ddccnn"), *(Entry(f"no_{part}", "ddccnn", WITHOUT[part]) for part in WITHOUT)]
    claims = [Beats(f"{part} helps", ["ddccnn"], [f"no_{part}"]) for part in WITHOUT]
    parts = report("ablations", f"Ablations {ON_WEIBO}", protocols.weibo(), entries)
    parts.publish(claims, WEIBO_NOTES)

    claims = [
        Beats(f"{reading} over the standard convolution", [reading], ["standard"])
        for reading in ("full_region", "per_channel")
    ]
    title = "Two readings of RegionConv, on ChnSentiCorp"
    report("region-conv", title, protocols.table3(), CONVOLUTIONS).publish(claims)


if __name__ == "__main__":
    launch(main)
