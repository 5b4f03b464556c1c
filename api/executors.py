"""Executors with separate bounded queues, so that slow jobs never delay fast ones."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from anyio import CapacityLimiter, to_thread

from .problems import create_unavailable_error

# One response in 32 closes its connection at a queue length of 8, and one in 4 at a length of 16.
_CONNECTION_CLOSE_THRESHOLD = 16_000


class BoundedExecutor(ABC):
    """Runs jobs, and rejects new ones while `max_queue_length` are waiting or running."""

    def __init__(self, max_queue_length: int) -> None:
        """Create an executor with an empty queue.

        Args:
            max_queue_length: The maximum number of requests that wait or run.
        """
        self._max_queue_length = max_queue_length
        self.queue_length = 0

    @property
    def is_full(self) -> bool:
        """Whether a new job would be rejected."""
        return self.queue_length >= self._max_queue_length

    @contextmanager
    def reserve_slot(self) -> Iterator[None]:
        """Occupy one queue slot for the duration of the context.

        Yields:
            None, once the slot is reserved.

        Raises:
            HttpProblemError: If the queue is full (503).
        """  # noqa: DOC501 (ruff takes `create_unavailable_error` for an exception class)
        if self.is_full:
            raise create_unavailable_error(f"The queue for this request type is full, at {self._max_queue_length}.")
        self.queue_length += 1
        try:
            yield
        finally:
            self.queue_length -= 1

    async def run_job[*Arguments, Result](self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Return `job(*arguments)`, computed in a reserved slot.

        Args:
            job: The function to call.
            *arguments: Its arguments.
        """
        with self.reserve_slot():
            return await self.run_reserved_job(job, *arguments)

    @abstractmethod
    async def run_reserved_job[*Arguments, Result](
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `job(*arguments)` for a caller that is inside `reserve_slot`.

        Args:
            job: The function to call.
            *arguments: Its arguments.
        """


class InlineExecutor(BoundedExecutor):
    """Runs jobs of a few milliseconds on the event loop, where a thread would only add a context switch."""

    def __init__(self, max_queue_length: int) -> None:
        """Create an executor with an empty queue.

        Args:
            max_queue_length: The maximum number of requests that wait or run.
        """
        super().__init__(max_queue_length)
        self._lock = asyncio.Lock()
        self._accumulated_load = 0

    def should_close_connection(self) -> bool:
        """Return whether the current response should close its connection, so that another worker can accept it.

        A connection stays with the worker that accepted it, and one worker often accepts a whole burst. Closing more
        often at a longer queue balances the workers without any communication between them.
        """
        if self.queue_length > 2:
            self._accumulated_load += self.queue_length**3
        if should_close := self._accumulated_load > _CONNECTION_CLOSE_THRESHOLD:
            self._accumulated_load = 0
        return should_close

    async def run_reserved_job[*Arguments, Result](
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `job(*arguments)`, computed on the event loop.

        Args:
            job: The function to call.
            *arguments: Its arguments.
        """
        async with self._lock:
            await asyncio.sleep(0)  # Lets the loop accept, count and reject requests between two jobs.
            return job(*arguments)


class ThreadExecutor(BoundedExecutor):
    """Runs jobs of up to about a second, and jobs that wait for files or other processes."""

    def __init__(self, max_queue_length: int, thread_count: int = 4) -> None:
        """Create an executor with an empty queue.

        Args:
            max_queue_length: The maximum number of requests that wait or run.
            thread_count: The maximum number of concurrent jobs.
        """
        super().__init__(max_queue_length)
        self._limiter = CapacityLimiter(thread_count)

    async def run_reserved_job[*Arguments, Result](
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `job(*arguments)`, computed in a worker thread.

        Args:
            job: The function to call.
            *arguments: Its arguments.
        """
        return await to_thread.run_sync(job, *arguments, limiter=self._limiter)
