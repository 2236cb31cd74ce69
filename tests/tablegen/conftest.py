import pytest

from tablegen.solver import groups as solving


@pytest.fixture
def solved(monkeypatch):
    """The groups that builds go on to solve."""
    groups = []

    def spying_kernel(rules, real=solving.kernel_for):
        return lambda workshop, group, read: (
            groups.append(group) or real(rules)(workshop, group, read)
        )

    monkeypatch.setattr(solving, "kernel_for", spying_kernel)
    return groups
