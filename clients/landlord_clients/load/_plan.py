"""The settings of a load test."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from landlord.rules import STANDARD, Rules

Phase = Literal["seating", "playing", "finishing", "auditing"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The settings of a load test. Raises `ValueError` if they are not valid.

    Without a `rate` or a `think` time, the seats move as fast as they can.
    """

    targets: str
    """`HOST:PORT`, or several of them separated by commas."""
    tables: int = 10
    seconds: float | None = 10.0
    """How long to measure. With `None`, the run ends after `games` games or when it is stopped."""
    games: int | None = None
    rate: float | None = None
    """Moves per second over all tables. The schedule does not slow down if the server does."""
    think: float | None = None
    """The mean number of seconds that a seat waits before each move."""
    lapses: float = 0.0
    """The share of turns on which a seat makes no move, so that the turn times out."""
    rules: Rules = field(default_factory=Rules)
    transport: Literal["grpc", "websocket"] = "grpc"
    """With `websocket`, the targets are HTTP ports."""
    json: bool = False
    """Whether the messages are JSON, instead of binary protobuf. Only for `websocket`."""
    whole_views: bool = False
    """Whether each update is a whole view with all its legal plays, instead of a change."""
    routing_hint: bool = True
    """Whether a table's seats prefer one replica. If not, they are spread over the replicas."""
    unary: bool = False
    """Whether each move is sent as a separate gRPC call, instead of on the seat's stream."""
    own_connections: bool = False
    """Whether each seat has its own gRPC connection, as a real player does."""
    processes: int = 1
    tls: bool | Path = False
    patience: float = 60.0
    """How many seconds the clients keep retrying during an outage."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name in "tables", "seconds", "games", "rate", "think", "processes", "patience":
            value = getattr(self, name)
            if value is not None and not 0 < value <= 1e9:
                raise ValueError(f"{name} must be above 0 and at most a billion, not {value}")
        if not 0 <= self.lapses < 1:
            raise ValueError(f"lapses must be at least 0 and below 1, not {self.lapses}")
        if self.transport not in ("grpc", "websocket"):
            raise ValueError(f"transport must be grpc or websocket, not {self.transport!r}")
        if self.unary and self.transport == "websocket":
            raise ValueError("unary calls are for the grpc transport")
        if self.json and self.transport != "websocket":
            raise ValueError("JSON messages are for the websocket transport")
        if self.rate and self.think:
            raise ValueError("choose one pace: a rate or a think time, not both")
        if self.processes > self.tables:
            raise ValueError("there are more processes than tables for them to play")
        pause = self.tables / self.rate * 2 if self.rate else (self.think or 0) * 1.5
        if pause >= self.shortest_clock:
            advice = "raise the rate, or use fewer tables" if self.rate else "think for less"
            raise ValueError(f"seats would run out of their {self.shortest_clock:g} s: {advice}")

    @property
    def shortest_clock(self) -> float:
        rules = self.rules
        return min(
            clock or float("inf") for clock in (rules.bid_time, rules.double_time, rules.play_time)
        )

    def describe(self) -> str:
        pace = "flat out"
        if self.rate:
            pace = f"at {self.rate:,g} moves a second"
        elif self.think:
            pace = f"thinking for {self.think:g} s"
        tables = f"{self.tables:,} table{'s' * (self.tables != 1)}"
        if self.rules.players != STANDARD.players:
            tables += f" for {self.rules.players}"
        way = "WebSocket" if self.transport == "websocket" else "stream"
        way = "unary calls" if self.unary else way + " in JSON" * self.json
        extras = ", with whole views" * self.whole_views
        extras += ", without the routing hint" * (not self.routing_hint)
        return f"{tables} on {self.targets}, {pace}, by {way}{extras}"
