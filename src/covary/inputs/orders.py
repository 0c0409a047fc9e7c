"""The orders that a user states for columns of words, such as the answers in a survey."""

from collections.abc import Iterable, Sequence

from covary.errors import DataError, Option, OptionError
from covary.inputs.column import Column, folded_label

Order = tuple[str, ...]  # Lowest first.
Stated = Iterable[object] | str | None


def orders_of(stated: Stated) -> tuple[Order, ...]:
    """Return the orders in "a,b", in a list of words, or in a list of such lists.

    >>> orders_of("no, yes"), orders_of([["no", "yes"], ["bad", "good"]])
    ((('no', 'yes'),), (('no', 'yes'), ('bad', 'good')))
    """
    items = list(stated.split(",") if isinstance(stated, str) else () if stated is None else stated)
    if any(isinstance(item, set | frozenset) for item in (stated, *items)):
        raise OptionError("A set has no order. Give the words as a list, lowest first.")
    lists = [item for item in items if isinstance(item, Iterable) and not isinstance(item, str)]
    nested = lists if len(lists) == len(items) else [items]
    orders = tuple(tuple(str(word).strip() for word in order) for order in nested)
    for order in orders:
        if len(set(map(folded_label, order))) < len(order):
            raise OptionError(order_option([order]), " names a category twice.")
    return orders


def order_option(orders: Sequence[Order]) -> Option:
    """Return the option that states these orders."""
    lists = [list(order) for order in orders]
    return Option("order", lists[0] if len(lists) == 1 else lists, list(map(",".join, lists)))


AN_ORDER = order_option([("low", "medium", "high")])  # The example that messages give.


def ordered_pair(pair: Sequence[Column], orders: Sequence[Order]) -> list[Column]:
    """Order the words of x and y: both by one order, or each by its own."""
    if len(orders) > 2:
        raise OptionError("Give one order for the pair, or one for x and then one for y.")
    if not any(column.labels for column in pair) and len(pair[0].values):
        raise DataError(order_option(orders), " is for text, but neither column holds text.")
    # A single order is meant for the text, if the other column has an order already.
    text_only = len(orders) == 1 and any(column.kind == "text" for column in pair)
    kinds = ("text",) if text_only else ("text", "ordinal")
    return [
        column.ordered(order) if column.kind in kinds else column
        for column, order in zip(pair, (orders[0], orders[-1]), strict=True)
    ]


def ordered_by_any(column: Column, orders: Sequence[Order]) -> Column:
    """Order a column of words by the order that has most of them, if one has over half."""
    if column.kind != "text" or not orders:
        return column
    words = set(map(folded_label, column.labels))
    shared = {order: len(words.intersection(map(folded_label, order))) for order in orders}
    best = max(shared, key=shared.__getitem__)
    return column.ordered(best) if 2 * shared[best] > len(words) else column
