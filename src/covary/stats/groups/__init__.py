"""The relation within each group, and the third variable that changes the story."""

from covary.stats.groups.api import groups, groups_of
from covary.stats.groups.lurking import ThirdVariable, candidate_columns, third_variable
from covary.stats.groups.result import Groups

__all__ = ["Groups", "ThirdVariable", "candidate_columns", "groups", "groups_of", "third_variable"]
