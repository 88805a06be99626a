"""Check `bert`'s token ids and hidden states against Hugging Face's. It needs PyTorch."""

import numpy as np

from sentiment_zoo.data import list_corpora, load_corpus
from sentiment_zoo.errors import InputError
from sentiment_zoo.models.checkpoints import DEFAULT_CHECKPOINT, BertCheckpoint
from sentiment_zoo.text import Corpus

from .launch import launch, publish

_LEAST_AGREEMENT, _LARGEST_GAP = 0.999, 1e-3
_TEXTS_ENCODED, _LONGEST_ENCODED = 16, 512


def main() -> None:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    checkpoint = BertCheckpoint.open(DEFAULT_CHECKPOINT)
    texts = [text for name in list_corpora() for text in load_corpus(name).pooled().texts]
    reader = Corpus([]).preprocessor(["pieces", "code_points"], checkpoint.vocabulary())
    features = reader.encode(texts)
    normalized = ["".join(map(chr, codes)) for codes in features["code_points"].to_list()]
    ours = features["pieces"].to_list()
    theirs = transformers.AutoTokenizer.from_pretrained(checkpoint.folder)(normalized)["input_ids"]
    different = sum(one != other for one, other in zip(ours, theirs, strict=True))

    encoder = checkpoint.encoder(depth=None, frozen=None, dropout=0.0)
    model = transformers.AutoModel.from_pretrained(checkpoint.folder).eval()
    fitting = [ids for ids in ours if len(ids) <= _LONGEST_ENCODED]
    gap = 0.0
    for ids in [*fitting[:: len(fitting) // _TEXTS_ENCODED], max(fitting, key=len)]:
        expected = model(torch.tensor([ids])).last_hidden_state[0].detach().numpy()
        gap = max(gap, np.abs(encoder.encode(np.array([ids])).numpy() - expected).max())

    summary = (
        f"The ids differ for {different:,} of {len(texts):,} texts. "
        f"The float32 hidden states differ by at most {gap:.1e}."
    )
    publish("check-bert", "bert against Hugging Face", [summary])
    if different > (1 - _LEAST_AGREEMENT) * len(texts) or gap > _LARGEST_GAP:
        raise InputError("bert does not agree with Hugging Face.")


if __name__ == "__main__":
    launch(main)
