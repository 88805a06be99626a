"""Training several models under one protocol, and reporting the comparison."""

from sentiment_zoo.studies.protocol import Entry, Protocol
from sentiment_zoo.studies.report import Report
from sentiment_zoo.studies.study import Study

__all__ = ["Entry", "Protocol", "Report", "Study"]
