"""Which game a text is: the one that it names, or the only one that it could be."""

from collections.abc import Sequence
from contextlib import suppress

from bw.core.game import Game
from bw.core.games import game_names, load_game, load_named_game
from bw.core.games.settings import OTHER_NAMES
from bw.core.position import Position
from bw.notation.fen import has_sanmills_board, is_fen
from bw.records.entries import Entry, Fields, Kind
from bw.records.move_lists import position_in
from bw.records.replay import Replay
from bw.records.sanmill import CUSTOM, NINE, SANMILLS_NAMES, bare_name, why_unplayable
from bw.records.series import Series
from bw.records.transcripts import Transcript
from bw.text.quoting import quoted
from bw.text.reports import some
from tablegen.errors import InputError


def game_in_header(fields: Fields, known: Sequence[Game] = ()) -> Game:
    """The first of `known` that the header means, or else the named game of its name."""
    name = fields["game"].text
    for game in known:
        with suppress(InputError):
            check_game(fields, game)
            return game
    titled = (game for game in map(load_game, game_names()) if _is_called(game, name))
    if named := load_named_game(name.lower()) or next(titled, None):
        return named
    if bare_name(name) == CUSTOM:
        raise fields["game"].fault(f"{quoted(name)} does not say what the rules are: name the game")
    cause = why_unplayable(name) or f"{quoted(name)} is not a named game: give its rules file too"
    raise fields["game"].fault(cause)


def check_game(fields: Fields, game: Game) -> None:
    """Refuses a header that is about another game."""
    name, rules = fields.get("game"), fields.get("rules")
    if rules and rules.text.lower() == game.rules.fingerprint:
        return
    is_custom = name and bare_name(name.text) == CUSTOM and has_sanmills_board(game.notation)
    if name and not (is_custom or _is_called(game, name.text)):
        cause = f"this is a game of {quoted(name.text)}, not of {game.name}"
        raise name.fault(why_unplayable(name.text) or cause)
    if rules:
        raise (name or rules).fault(f"the rules of {game.name} were different when this was played")


def _is_called(game: Game, name: str) -> bool:
    others = (other for other, own in (OTHER_NAMES | SANMILLS_NAMES).items() if own == game.name)
    return bare_name(name) in map(bare_name, (game.name, game.title, *others))


def taken_for(game: Game, fault: InputError) -> InputError:
    return type(fault)(f"{fault} (taking it for {game.name}; name the game if it is another)")


def recognise(transcripts: Sequence[Transcript]) -> list[list[Replay]]:
    """The games of each transcript, where none names its game and all are of the same named one.

    That a text is legal in just one game proves nothing, for it may be another with a slip in it.
    Every other game must be ruled out by its notation, in more than one place.
    """
    games = [load_game(name) for name in sorted(game_names(), key=len)]
    games = sorted(games, key=lambda game: any(_is_variant(game, of=each) for each in games))
    fits: dict[str, list[list[Replay]]] = {}
    faults: list[tuple[int, InputError]] = []
    for game in games:
        plainer = [each for each in games if _is_variant(game, of=each)]
        if any(each.name in fits or _is_written_alike(game, each) for each in plainer):
            continue
        series = [Series(game, transcript) for transcript in transcripts]
        try:
            for each in transcripts:
                check_game(each.fields, game)
            fits[game.name] = [each.read() for each in series]
        except InputError as fault:
            faults.append((sum(each.plies_read for each in series), taken_for(game, fault)))
    if not fits:
        raise max(faults, key=lambda fault: fault[0])[1]
    if len(fits) > 1:
        raise InputError(f"it could be a game of {some(sorted(fits))}: name the game too")
    (found,) = fits.values()
    _weigh_others([replay for replays in found for replay in replays], games)
    return found


def _weigh_others(replays: list[Replay], games: list[Game]) -> None:
    """Refuses if one slip could make it another game, and remarks if it could be a variant."""
    game = replays[0].record.game
    has_evidence = sum(len(each.written) + bool(each.start) for each in replays) > 1
    alike = games if has_evidence else [each for each in games if each.style == game.style]
    others = [each for each in alike if each is not game]
    variants = [each for each in others if _is_variant(each, of=game)]
    plain = [each for each in others if not any(_is_variant(each, of=other) for other in alike)]
    slips = {each.name: _slips(each, replays) for each in plain}
    if rivals := sorted((name for name in slips if slips[name] <= 1), key=slips.__getitem__):
        raise InputError(
            f"it could be a game of {game.name}, or one with a wrong move of {some(rivals)}: "
            "name the game too"
        )
    if any(_is_written_alike(each, game) or not _slips(each, replays) for each in variants):
        remark = f"Taking it for {game.name}; name the game if it is a variant."
        replays[0].remarks.insert(0, remark)


def _is_variant(game: Game, of: Game) -> bool:
    if of.name == NINE:  # as Lasker Morris and Morabaraba are
        return game is not of and has_sanmills_board(game.notation)
    return game.name.startswith(f"{of.name}-")


def _is_written_alike(game: Game, other: Game) -> bool:
    return game.points == other.points and Position.start(game).hands == Position.start(other).hands


def _slips(game: Game, replays: list[Replay]) -> int:
    """How many different moves and positions could not be written so in `game`, up to two."""
    strange: set[str] = set()
    for replay in replays:
        start = position_in(game, replay.start.text) if replay.start else Position.start(game)
        if replay.start and is_fen(replay.start.text) and not has_sanmills_board(game.notation):
            return 2  # no slip makes a FEN of another game's position
        if replay.start and not start:
            strange.add(replay.start.text)
        drops = sum((start or replay.record.positions[0]).hands)
        for ply, entry in enumerate(replay.written):
            if not _could_be_written(game, entry, is_placing=ply < drops):
                strange.add(entry.text)
            if len(strange) > 1:
                return 2
    return len(strange)


def _could_be_written(game: Game, ply: Entry, is_placing: bool) -> bool:
    if ply.kind is Kind.POSITION:
        return position_in(game, ply.text) is not None
    try:
        request = game.notation.parse_move(ply.text)
    except InputError:
        return False
    takes_wrongly = request.captured is not None and not game.rules.captures
    fits_phase = game.rules.place_or_move or (request.origin is None) == is_placing
    return fits_phase and not takes_wrongly
