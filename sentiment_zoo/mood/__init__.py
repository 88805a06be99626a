"""Following the mood of a community: aggregates of many predictions, as one page."""

from sentiment_zoo.mood.page import render_page
from sentiment_zoo.mood.phrases import driving_phrases
from sentiment_zoo.mood.shares import Breakdown, Shares, by_group, by_period

__all__ = ["Breakdown", "Shares", "by_group", "by_period", "driving_phrases", "render_page"]
