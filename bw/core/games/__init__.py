"""Finds a game by name or by its rules file. The named games are the TOML files beside this."""

import os
import shlex
from dataclasses import replace
from functools import cache
from pathlib import Path

from bw.core.game import Game, shared_game
from bw.core.games.grid import Grid
from bw.core.games.rules_file import compile_rules, squares_named
from bw.core.games.settings import named_file, named_files, read_settings
from bw.core.games.shapes import centre_of
from bw.text.quoting import quoted
from bw.text.reading import blaming
from bw.text.settings import nearest_to
from tablegen.errors import InputError, RulesError

GameLike = Game | str | os.PathLike[str]
NO_CENTRE_SUFFIX = "-no-centre-opening"
FAMILIES = ("Black & White", "Teeko", "Morris", "Small games")


def game_names() -> list[str]:
    return sorted(named_files())


def games_by_family() -> list[Game]:
    """The named games in the order that people are shown them: each family's plainest first."""
    games = sorted(map(load_game, game_names()), key=lambda game: game.title != game.family)
    return sorted(games, key=lambda game: FAMILIES.index(game.family))


def load_game(game: GameLike) -> Game:
    """The game with this name, or the one that this TOML file describes.

    Any name takes the suffix `-no-centre-opening`. Raises `RulesError` with the cause.
    """
    if isinstance(game, Game):
        return game
    if not isinstance(game, str | os.PathLike):
        raise RulesError(f"a game is a name or the path of a rules file, not {type(game).__name__}")
    text = os.fspath(game)
    if isinstance(game, str) and (named := load_named_game(text.lower())):
        return named
    if text.lower().endswith(".toml") or os.path.isfile(text):  # noqa: PTH113 (it never raises)
        return _load(Path(text), named=False)
    file = f"{text}.toml"
    nearest = file if os.path.isfile(file) else nearest_to(text, game_names())  # noqa: PTH113
    hint = f" (did you mean {nearest!r}?)" if nearest else ""
    raise RulesError(
        f"unknown game {quoted(text)}{hint}; "
        f"give a .toml rules file or one of: {', '.join(game_names())}"
    )


def load_named_game(name: str) -> Game | None:
    """Never reads a file that the name points to, so it is safe for names from a network."""
    base = name.removesuffix(NO_CENTRE_SUFFIX)
    path = named_file(base)
    if path is None:
        return None
    return _load_named(path) if base == name else without_centre_opening(_load_named(path))


def without_centre_opening(game: Game) -> Game:
    rules = game.rules
    centre = centre_of(Grid(rules.width, rules.height, frozenset(rules.holes)))
    if rules.start:
        raise RulesError("no-centre-opening: no piece is placed, since the game has a start")
    if rules.forbidden_openings & centre:
        return game
    return shared_game(
        game.name + NO_CENTRE_SUFFIX,
        f"{game.title}, without the centre opening",
        game.players,
        replace(rules, forbidden_openings=rules.forbidden_openings | centre),
        game.style,
        f"{game.arguments} -{NO_CENTRE_SUFFIX}",
        game.table_name + NO_CENTRE_SUFFIX,
        game.family,
        game.avoided_openings,
    )


@cache
def _load_named(path: Path) -> Game:
    return _load(path, named=True)


def _load(path: Path, named: bool) -> Game:
    try:
        settings = read_settings(path)
        with blaming(path):
            rules, style = compile_rules(settings)
            avoided = squares_named(settings, "avoid-openings", Grid.of(settings))
    except InputError as error:
        raise RulesError(str(error)) from None
    return shared_game(
        path.stem,
        settings["title"] or path.stem,
        tuple(settings["players"]),
        rules,
        style,
        path.stem if named else shlex.quote(str(path)),
        # Edited rules get a table of their own, and cannot displace a named game's.
        path.stem if named else f"{path.stem}-{rules.fingerprint}",
        settings["family"],
        avoided,
    )
