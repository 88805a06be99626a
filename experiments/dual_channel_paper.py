"""What every experiment of the dual-channel paper has to say about its corpus."""

ON_WEIBO = "on a stand-in corpus, weibo2018"

WEIBO_NOTES = [
    "The paper's microblogs are private. These scores are not comparable with its own, "
    "and a verdict says only whether a claim carries over to this corpus.",
    "Negated positives are the positive test texts that hold a negation word. "
    "No emoticons is the same models on the test texts with emoticons such as [doge] removed.",
]
