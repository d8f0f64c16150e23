"""The operator's settings. Each is a flag of `landlord serve`, and an environment variable."""

# ruff: noqa: RUF009 (the calls in defaults all return dataclass fields)

import ipaddress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

T = TypeVar("T")

HOUR = 3600.0
DAY = 24 * HOUR
MIN_ADMIN_KEY_LENGTH = 16

KindOfPlay = Literal[
    "public_tables",
    "friend_rooms",
    "quick_matches",
    "rated_games",
    "play_rooms",
    "tournaments",
    "ladder",
    "puzzles",
    "coach",
]
"""The names of the settings that each switch one kind of play."""


def _setting(default: T, group: str, text: str, *, between: tuple[float, float] | None = None) -> T:
    return field(default=default, metadata={"group": group, "help": text, "between": between})


def _secret(group: str, text: str) -> Any:
    return field(default=None, repr=False, metadata={"group": group, "help": text})


def _seconds(default: float, group: str, text: str, least: float = 0) -> float:
    return _setting(default, group, text, between=(least, 36_500 * DAY))


def _limit(default: int, text: str, least: int = 1) -> int:
    return _setting(default, "Limits", text, between=(least, 1_000_000_000))


def _switch(text: str) -> bool | None:
    return _setting(None, "Kinds of play", text)


def _coins(default: int, text: str) -> int:
    return _setting(default, "Play coins", text, between=(0, 10**12))


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """An engine's settings. Times are in seconds. A bad value raises `ValueError` with advice."""

    host: str = _setting("127.0.0.1", "Network", "Address to listen on; 0.0.0.0 for all.")
    port: int = _setting(50051, "Network", "gRPC port; 0 finds a free one.", between=(0, 65535))
    http_port: int = _setting(
        0, "Network", "Port for the browser; 0 finds a free one.", between=(0, 65535)
    )
    metrics_port: int | None = _setting(
        None, "Network", "Port for /metrics, which needs no token; 0 finds one.", between=(0, 65535)
    )
    tls_cert: Path | None = _setting(None, "Network", "PEM certificate chain; turns on TLS.")
    tls_key: Path | None = _setting(None, "Network", "PEM private key of the certificate.")
    cors_origins: str = _setting(
        "", "Network", "Comma-separated origins of other pages that may call the API, or *."
    )
    trusted_proxies: str = _setting(
        "", "Network", "Comma-separated addresses or networks whose X-Forwarded-For is believed."
    )
    drain_time: float = _seconds(10, "Network", "Seconds that calls get to finish on a stop.")

    redis: str | None = _secret(
        "Store", "URL: redis://, unix://, redis+sentinel:// or redis+cluster://; rediss… for TLS."
    )
    data: Path | None = _setting(None, "Store", "Directory of the embedded store.")
    durability: Literal["auto", "none", "replica", "aof", "aof+replica"] = _setting(
        "auto", "Store", "What a commit waits for; auto is a sync, and a replica if there is one."
    )

    bot_service: str | None = _setting(
        None, "Games", "HOST:PORT of a BotService. Without it, one is started."
    )
    house_delay: float = _seconds(1, "Games", "Seconds before a house bot's move lands.")
    bot_timeout: float = _seconds(5, "Games", "Seconds to wait for one answer of the bots.", 0.01)
    bot_patience: float = _seconds(
        120, "Games", "Seconds that a game which counts waits for the bots before it is void.", 0.1
    )
    nonce_time: float = _seconds(1, "Games", "Seconds that a deal waits for players' nonces.")
    match_wait: float = _setting(
        60, "Games", "Seconds that an operator's match waits for its players.", between=(0, HOUR)
    )
    series_break: float = _seconds(10, "Games", "Seconds between games of an operator's series.")
    quick_match_wait: float = _seconds(5, "Games", "Seconds before house bots fill a quick match.")

    admin_key: str | None = _secret("Access", "Secret that opens AdminService.")
    guests: bool = _setting(True, "Access", "Let anyone sign in as a guest.")
    player_tables: bool = _setting(True, "Kinds of play", "The default for each of the following.")
    public_tables: bool | None = _switch("Let players make public tables.")
    friend_rooms: bool | None = _switch("Let players make private tables.")
    quick_matches: bool | None = _switch("Let players join the unrated queues.")
    rated_games: bool | None = _switch("Let players join the rated queue.")
    play_rooms: bool | None = _switch("Offer guests the three rooms of play coins.")
    tournaments: bool | None = _switch("Let players hold tournaments.")
    ladder: bool | None = _switch("Let players play the ladder.")
    puzzles: bool | None = _switch("Let players play the puzzles.")
    coach: bool | None = _switch("Let players analyse, practise and see their weaknesses.")

    starting_coins: int = _coins(5000, "Play coins that a new guest gets.")
    top_up_coins: int = _coins(2000, "Play coins that a guest who is broke gets, once a day.")
    top_up_below: int = _coins(500, "A guest with fewer play coins than this is broke.")

    max_message_bytes: int = _limit(256 * 1024, "Largest request.", 1024)
    max_name_length: int = _limit(32, "Most characters in a name.")
    calls_per_second: int = _limit(
        100, "Calls for each player, on each replica. Moves that land do not count."
    )
    sign_ins_per_minute: int = _limit(20_000, "Sign-ins for each address, on each replica.")
    seat_changes_per_minute: int = _limit(
        3000, "Joins, autoplay switches and rematches for each player, on each replica."
    )
    emotes_per_minute: int = _limit(12, "Emotes for each player, on each replica.")
    hints_per_minute: int = _limit(120, "Hints for each player, on each replica.")
    reviews_per_minute: int = _limit(12, "Reviews for each player, on each replica.")
    analysis_seconds_per_minute: int = _limit(
        30, "The bots' time for each player's analyses and explanations, on each replica."
    )
    wrong_numbers_per_hour: int = _limit(
        20, "Wrong room numbers for each player, on all replicas. An address gets five times this."
    )
    tables_per_player: int = _limit(20, "Tables at which one player may sit.")
    tournaments_per_player: int = _limit(5, "Unfinished tournaments for each player.")
    streams_per_player: int = _limit(40, "Streams for each player, on each replica.")
    watchers_per_table: int = _limit(200, "Spectators of each table, on each replica.", 0)

    table_retention: float = _seconds(
        HOUR, "Retention", "Seconds to keep a table at which nothing happens.", 0.1
    )
    record_retention: float = _seconds(
        30 * DAY, "Retention", "Seconds to keep records, results and finished tournaments.", 0.1
    )
    guest_retention: float = _seconds(90 * DAY, "Retention", "Seconds to keep an idle guest.", 0.1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, between = getattr(self, setting.name), setting.metadata.get("between")
            if between and value is not None and not between[0] <= value <= between[1]:
                least, most = (f"{bound:,.12g}" for bound in between)
                raise ValueError(f"{setting.name} must be from {least} to {most}, not {value}")
        if self.redis is not None and self.data is not None:
            raise ValueError("choose one store: redis or data, not both")
        if self.durability not in ("auto", "none") and self.redis is None:
            raise ValueError(
                f"durability {self.durability} needs Redis: set redis, or leave it out"
            )
        if (self.tls_cert is None) != (self.tls_key is None):
            raise ValueError("TLS needs both tls_cert and tls_key")
        if self.admin_key is not None and len(self.admin_key) < MIN_ADMIN_KEY_LENGTH:
            raise ValueError(
                f"admin_key needs at least {MIN_ADMIN_KEY_LENGTH} characters: "
                "make one with `openssl rand -hex 32`"
            )
        self.proxy_networks()

    def allows(self, kind: KindOfPlay) -> bool:
        """Returns whether players may start this kind of play by themselves."""
        switch: bool | None = getattr(self, kind)
        is_on = self.player_tables if switch is None else switch
        return is_on and (self.guests or kind != "play_rooms")

    def proxy_networks(self) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
        names = [name.strip() for name in self.trusted_proxies.split(",") if name.strip()]
        try:
            return [ipaddress.ip_network(name, strict=False) for name in names]
        except ValueError as error:
            raise ValueError(f"trusted_proxies: {error}") from None
