"""A DNS server on loopback with one name, which stands for a headless Service in Kubernetes."""

import asyncio
import socket
import struct
from contextlib import asynccontextmanager

_A, _NO_SUCH_NAME, _HEADER = 1, 3, 12


class DnsServer(asyncio.DatagramProtocol):
    def __init__(self, addresses):
        self.addresses = addresses

    def target(self, port):
        """Returns a gRPC target that this server resolves, instead of the machine's resolver."""
        return f"dns://127.0.0.1:{self._transport.get_extra_info('sockname')[1]}/bots.test.:{port}"

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, query, client):
        question = query[_HEADER : query.index(0, _HEADER) + 5]
        found = self.addresses if int.from_bytes(question[-4:-2]) == _A else []
        flags = 0x8180 | (0 if self.addresses else _NO_SUCH_NAME)
        reply = query[:2] + struct.pack("!5H", flags, 1, len(found), 0, 0) + question
        for address in found:
            # The name is a pointer to the question's, and the answer may not be cached.
            reply += struct.pack("!3HIH", 0xC000 | _HEADER, _A, 1, 0, 4) + socket.inet_aton(address)
        self._transport.sendto(reply, client)


@asynccontextmanager
async def serve_dns(*addresses):
    transport, dns = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: DnsServer(list(addresses)), local_addr=("127.0.0.1", 0)
    )
    try:
        yield dns
    finally:
        transport.close()
