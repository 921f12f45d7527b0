"""Why the board said what it said: the best hypotheses at that moment, and what each had paid for."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from firmware_bridge.reconcile.beam import Weighed
from firmware_bridge.reconcile.hypothesis import Item

EXPLAINED = ("move", "code", "undo", "question", "fault")
_READINGS_SHOWN = 3


def explain(ranked: Sequence[Weighed]) -> list[dict[str, Any]]:
    """Leaves out the past that all of them share. A hypothesis's cost is the sum of its prices."""
    shown = ranked[:_READINGS_SHOWN]
    bills = _own_items([weighed.hypothesis.bill for weighed in shown])
    agreed = min(weighed.hypothesis.last.number for weighed in shown) - 1
    while len({weighed.hypothesis.last.back_to(agreed).key for weighed in shown}) > 1:
        agreed -= 1
    explained = []
    for (_, hypothesis, running_costs, now), bill in zip(shown, bills, strict=True):
        prices = [(item.reason, item.cell, item.price) for item in reversed(bill)]
        prices += [
            (running_cost.cost.reason, running_cost.cell, running_cost.cost.at(now - running_cost.since))
            for running_cost in running_costs
        ]
        explained.append(
            {
                "cost": sum(price for _, _, price in prices),
                "turns": [str(turn.move) for turn in hypothesis.last.since(agreed)],
                "paid": [
                    {"for": reason, "cell": cell or None, "price": price} for reason, cell, price in prices
                ],
            }
        )
    return explained


def lines(hypotheses: Sequence[dict[str, Any]]) -> Iterator[str]:
    for hypothesis in hypotheses:
        yield f"{hypothesis['cost']:>4}  {' '.join(hypothesis['turns']) or 'no turn'}"
        for item in hypothesis["paid"]:
            yield f"{item['price']:>10}  {item['for']}" + (f" ({item['cell']})" if item["cell"] else "")


def _own_items(bills: list[Item | None]) -> list[list[Item]]:
    """Each bill's lines, newest first, back to where all are one. A long game has thousands before that."""
    own: list[list[Item]] = [[] for _ in bills]
    seen = [{id(bill)} for bill in bills]
    while not (shared := set.intersection(*seen)):
        for items, ids, bill in zip(own, seen, bills, strict=True):
            items += [bill] if bill else []
            ids.add(id(bill and bill.earlier))
        bills = [bill and bill.earlier for bill in bills]
    return [list(takewhile(lambda item: id(item) not in shared, items)) for items in own]
