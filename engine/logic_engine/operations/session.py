"""What an operation runs with: workers, perhaps a model, and someone to tell how it is going."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

from logic_engine.runtime.pool import WorkerPool, map_on_threads

if TYPE_CHECKING:
    from logic_engine.llm.chat import Ask, Chat, Endpoint
    from logic_engine.llm.client import Client

Item = TypeVar("Item")
Product = TypeVar("Product")


class Progress(NamedTuple):
    """How much of a counted job is done or, with no `total`, a whole line to show."""

    doing: str
    done: int = 0
    total: int = 0


class Session:
    """`workers` is how many to start at most, or a pool that outlives the session.

    Any thread may `cancel` it, or leave its `with` block. Its operations then raise `CancelledError`.
    """

    def __init__(
        self,
        workers: int | WorkerPool = 1,
        model: "Endpoint | Chat | Ask | None" = None,
        progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._owned = ExitStack()
        is_shared = isinstance(workers, WorkerPool)
        self.workers = workers.share() if isinstance(workers, WorkerPool) else WorkerPool(workers)
        self._owned.callback(self.workers.cancel if is_shared else self.workers.close)
        self.progress = progress
        # The chat is for asking. The client, which only an endpoint has, counts what was used.
        self.chat: Chat | None = None
        self.client: Client | None = None
        if model:
            self._connect(model)

    def _connect(self, model: "Endpoint | Chat | Ask") -> None:
        from logic_engine.llm.chat import Endpoint
        from logic_engine.llm.client import Client, Meter
        from logic_engine.llm.replies import FunctionChat

        if isinstance(model, Endpoint):
            self.client = self._owned.enter_context(Client(model))
            model = Meter(self.client, self.workers.is_cancelled)
        self.chat = FunctionChat(model) if callable(model) else model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._owned.close()

    def cancel(self) -> None:
        self.workers.cancel()

    def tell(self, line: str) -> None:
        self.progress(Progress(line))

    def counted(self, doing: str, items: Iterable[Item], total: int) -> Iterator[Item]:
        """The items, each reported as done once the caller has dealt with it."""
        if total:
            self.progress(Progress(doing, 0, total))
        for done, item in enumerate(items, 1):
            self.workers.raise_if_cancelled()
            yield item
            self.progress(Progress(doing, done, total))

    def map(self, doing: str, job: Callable[[Item], Product], items: Sequence[Item], at_once: int) -> Iterator[Product]:
        """`job(item)` for each item, in order."""
        return self.counted(doing, map_on_threads(job, items, at_once) if items else (), len(items))
