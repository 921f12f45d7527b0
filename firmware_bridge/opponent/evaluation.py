"""What a position is worth to the side to move, in hundredths of a stone."""

from firmware_bridge.opponent.bitboards import Army, Bitboards, Memo, Node, each_bit

# By the stones left of a colour. Each loss costs more than the last, so one colour is hunted down.
_COLOUR = (0, 0, 200, 350, 480, 595, 700)
# By the stones in reserve. The last one counts most: it lands anywhere, and cannot be sunk.
_TRIBAL_RESERVE = (0, 24, 28, 29, 29, 29, 29)
_GOLD_RESERVE = (0, 30, 45, 55, 62, 68, 74)
# By the cells on which the other side could complete a code.
_THREATENED = (0, 15, 50, 70)
# By the ways out that a trap leaves to the gold.
_TRAP = (70, 52, 38, 26, 16, 8, 0)
_ON_PLATFORM = 6
_PAIR = 5
_PRESSING_LEAD = 400
_LEAD_FOR_EACH_POINT_OF_GOLD = 16


class Evaluation:
    def __init__(self, bitboards: Bitboards) -> None:
        self._bitboards, self._geometry = bitboards, bitboards.geometry
        self._armies: Memo[Army, tuple[int, int]] = Memo(self._weigh)
        self._traps: Memo[Army, int] = Memo(self._best_trap)

    def score(self, node: Node, threats: int) -> int:
        """`threats` are the cells on which the other side could complete a code next."""
        mover, other, _ = node
        material, standing = self._armies[mover]
        other_material, other_standing = self._armies[other]
        lead = material - other_material
        score = lead + standing - other_standing
        if lead > 0:
            score += self._pressure(mover, other, lead)
        elif lead:
            score -= self._pressure(other, mover, -lead)
        if threats:
            score -= _THREATENED[min(threats.bit_count(), 3)]
        return score

    def _pressure(self, ahead: Army, behind: Army, lead: int) -> int:
        """The side behind can shelter its last stones in reserve for as long as it has gold to step.

        So the greater the lead, the more it is worth to take the gold out of play.
        """
        held = (lead if lead < _PRESSING_LEAD else _PRESSING_LEAD) * ahead[4] // _LEAD_FOR_EACH_POINT_OF_GOLD
        return held if behind[0] or behind[1] else held + self._traps[ahead]

    def _best_trap(self, army: Army) -> int:
        """A trap is a gap between two colours: gold put there is taken, wherever it is stepped next."""
        left, right, lefts, rights, _ = army
        reach, free = self._bitboards.reach, self._geometry.mask & ~(left | right)
        guarded = self._between(left, free if rights else free & reach[right])
        guarded |= self._between(free if lefts else free & reach[left], right)
        ways_out = [
            (reach[gap] & free & ~guarded).bit_count() for gap in each_bit(self._between(left, right) & free)
        ]
        return _TRAP[min(ways_out)] if ways_out else 0

    def _weigh(self, army: Army) -> tuple[int, int]:
        """A side's material, and how well it stands."""
        left, right, lefts, rights, golds = army
        material = _COLOUR[left.bit_count() + lefts] + _COLOUR[right.bit_count() + rights]
        reserve = _TRIBAL_RESERVE[lefts] + _TRIBAL_RESERVE[rights] + _GOLD_RESERVE[golds]
        lines = self._geometry.lines
        cells = sum(_ON_PLATFORM + len(lines[bit]) // 3 for bit in each_bit(left | right))
        return material, reserve + cells + _PAIR * self._between(left, right).bit_count()

    def _between(self, left: int, right: int) -> int:
        return self._geometry.gaps(left, 0, right)[1] & self._geometry.mask
