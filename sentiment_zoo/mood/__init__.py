"""How people feel, about what, and what changed: aggregates of many predictions, as one page."""

from sentiment_zoo.mood.page import render_page
from sentiment_zoo.mood.report import Comments, ReportOptions, build_report

__all__ = ["Comments", "ReportOptions", "build_report", "render_page"]
