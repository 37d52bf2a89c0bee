"""A slow network in front of a local server. A new connection costs a round trip, as in TCP."""

import asyncio
import contextlib
import threading
import time

PACKET_BYTES = 1400


@contextlib.contextmanager
def slow_link(port, *, bytes_a_second, round_trip):
    """Yields the port of the link's near end. All connections share its bandwidth."""
    up, down = asyncio.Lock(), asyncio.Lock()

    async def carry(reader, writer, wire, opens_at):
        loop = asyncio.get_running_loop()
        await asyncio.sleep(opens_at - time.monotonic())
        with contextlib.suppress(OSError):
            while packet := await reader.read(PACKET_BYTES):
                async with wire:
                    await asyncio.sleep(len(packet) / bytes_a_second)
                loop.call_later(round_trip / 2, writer.write, packet)
        loop.call_later(round_trip / 2, writer.close)

    async def connect(from_phone, to_phone):
        opens_at = time.monotonic() + round_trip
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            carry(from_phone, to_server, up, opens_at), carry(from_server, to_phone, down, opens_at)
        )

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    listening = asyncio.start_server(connect, "127.0.0.1", 0)
    listener = asyncio.run_coroutine_threadsafe(listening, loop).result()
    yield listener.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(listener.close)
