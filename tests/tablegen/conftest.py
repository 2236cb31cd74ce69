import pytest

from tablegen.solver import builder


@pytest.fixture
def solved(monkeypatch):
    """The groups that builds go on to solve."""
    groups = []

    def spying_kernel(rules, real=builder.kernel_for):
        return lambda workshop, group, read: (
            groups.append(group) or real(rules)(workshop, group, read)
        )

    monkeypatch.setattr(builder, "kernel_for", spying_kernel)
    return groups
