"""`plan_permutation` and `follow`, against moving one colouring at a time."""

from importlib import import_module
from random import Random

import pytest

from tablegen.machine._cpu import usable_kernels


def followed_by_hand(child, order, mover, jumped):
    """`order[k]` is the parent's rank of the piece with rank k in the child."""
    parent = 0
    for colouring in range(1 << len(order)):
        is_legal = colouring >> mover & 1 and (jumped is None or not colouring >> jumped & 1)
        flipped = colouring if jumped is None else colouring | 1 << jumped
        reached = sum((flipped >> rank & 1) << place for place, rank in enumerate(order))
        parent |= bool(is_legal and child >> reached & 1) << colouring
    return parent


@pytest.mark.parametrize("kernel", usable_kernels())
@pytest.mark.parametrize("pieces", [8, 10])
def test_a_plan_carries_every_colouring_to_its_place(kernel, pieces):
    follow_edge, random = (
        import_module(f"tablegen.solver.sliced.waves._{kernel}").follow_edge,
        Random(1),
    )
    for _ in range(40):
        order, (mover, other) = (
            random.sample(range(pieces), pieces),
            random.sample(range(pieces), 2),
        )
        jumped, child = random.choice([None, other]), random.getrandbits(1 << pieces)
        row = follow_edge(child.to_bytes(2**pieces // 8, "little"), order, mover, jumped)
        assert int.from_bytes(row, "little") == followed_by_hand(child, order, mover, jumped)


def test_the_edge_worked_in_the_manual():
    child = sum(1 << colouring for colouring in range(256) if colouring & 0b1111 == 0b0110)
    row = import_module("tablegen.solver.sliced.waves._plain").follow_edge(
        child.to_bytes(32, "little"), [1, 2, 0, 3, 4, 5, 6, 7], 0, None
    )
    assert row == bytes([0b00100000, 0] * 16)
