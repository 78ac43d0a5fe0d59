"""Drawing a seeded sample from rows that pass by once."""

import heapq
from collections.abc import Iterator
from hashlib import blake2b
from typing import Generic, TypeVar

from axle_desktop.errors import BadInput

T = TypeVar("T")


class Sampler(Generic[T]):
    """Keeps those with the lowest seeded hash of their id, so a larger sample holds a smaller one."""

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._groups: dict[str, list[tuple[int, str, T]]] = {}

    def offer(self, name: str, value: T, group: str = "") -> None:
        """`name` is unique among those offered."""
        rank = int.from_bytes(blake2b(f"{self._seed} {name}".encode(), digest_size=8).digest())
        kept = self._groups.setdefault(group, [])
        heapq.heappush(kept, (-rank, name, value))
        if len(kept) > self._size:
            heapq.heappop(kept)
        if len(self._groups) > self._size:
            raise BadInput(
                f"That column has more different values than the {self._size:,} items to draw, so the sample "
                "can't be balanced by it. Choose another column, or draw more."
            )

    def drawn(self) -> Iterator[T]:
        """As many from each group as from any other, until a group runs out."""
        ranked = (
            (turn, -rank, name, value)
            for kept in self._groups.values()
            for turn, (rank, name, value) in enumerate(sorted(kept, reverse=True))
        )
        return (value for *_, value in heapq.nsmallest(self._size, ranked))
