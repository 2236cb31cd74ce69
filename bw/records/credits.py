"""Who played each side, where that changed during a game, as a record's header puts it."""

import re

from bw.core.game import Side
from bw.core.position import Reason
from bw.records.record import GameRecord, Spell

_HANDOVER = re.compile(r", then (.+?) from ply ([0-9]{1,10})(?=, then |$)")


def credit(record: GameRecord, side: Side) -> str:
    """As in "human", or "human, then computer (easy) from ply 7"."""
    spells = record.spells[side]
    result = record.result()
    has_a_part = not result or result.reason is Reason.RESIGNATION
    if not spells or (has_a_part and spells[-1].player != record.names[side]):
        spells = [*spells, Spell(record.names[side], len(record.moves) + 1)]
    return spells[0].player + "".join(f", then {who} from ply {ply}" for who, ply in spells[1:])


def share_credit(record: GameRecord) -> None:
    """Reads names that `credit` wrote, once the record's moves have been replayed under them."""
    names = list(record.names)
    for side in Side:
        later = [Spell(who, int(ply)) for who, ply in _HANDOVER.findall(names[side])]
        if later and record.spells[side]:
            first = record.spells[side][0]._replace(player=_HANDOVER.sub("", names[side]))
            played = [spell for spell in later if spell.first_ply <= len(record.moves)]
            record.spells[side][:], names[side] = [first, *played], later[-1].player
    record.names = names[0], names[1]
