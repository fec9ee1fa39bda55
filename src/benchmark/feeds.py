"""Change files: their cost by the size of the table, and beside a function written by hand."""
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import races
import workloads
from chart import duration
from contenders import Contenders, Invocation
from servers import Servers
from workloads import NARROW, Shape

KEY = "in/next.csv"  # Within one second, a name before the first file's would count as late.
FEW, MANY, SIZES = 10_000, 1_000_000, (100_000, 10_000_000)
VERSION = ("version", "bigint", "0")
PLAIN = Shape((*NARROW.columns, VERSION))
MARKED = Shape((*PLAIN.columns, ("gone", "boolean", "false")))
HISTORY = Shape((*PLAIN.columns, ("since", "timestamp", "'2020-01-01'"), ("till", "timestamp", "NULL")), ("id", "since"))
SEQUENCE = {"sequence": "version"}
# The peer has no options. It shows what the larger table costs the database itself.
STRATEGIES = (
    ("by hand", PLAIN, None, "true"),
    ("op-column", PLAIN, {}, "true"),
    ("sequence", PLAIN, SEQUENCE, "true"),
    ("soft-delete", MARKED, {"soft-delete": "gone"}, "NOT gone"),
    ("scd2", HISTORY, {"scd2": ["since", "till"]}, "till IS NULL"))
TURNS = 5


def changes(count: int, keys: int, seed: int) -> str:
    """Returns a query for changes to random keys, in order. One in ten is a delete, and one key in eleven is new."""
    return f"""
        SELECT CASE WHEN h % 10 = 0 THEN 'D' ELSE 'U' END AS op, 1 + h / 10 % {keys + keys // 10} AS id, md5(h::text) AS name,
          (h % 100000 / 100.0)::numeric(12,2) AS price, n AS version
        FROM (SELECT n, hashint8extended(n, {seed}) & 4611686018427387903 AS h FROM generate_series(1::bigint, {count}) n) s"""


def upload(servers: Servers, query: str) -> tuple:
    """Stores the changes, and returns the checksum of the rows that they leave."""
    servers.upload(workloads.write(servers, NARROW, query, servers.folder / "changes.csv"), KEY)
    latest = f"SELECT DISTINCT ON (id) * FROM ({query}) c ORDER BY id, version DESC"
    return workloads.checksum(servers, f"SELECT id, name, price, version FROM ({latest}) l WHERE op <> 'D'")


def verify(servers: Servers, expected: tuple, live: str) -> None:
    if workloads.checksum(servers, f"SELECT id, name, price, version FROM t WHERE version > 0 AND {live}") != expected:
        raise RuntimeError("The changes left another table than they describe")


def deliver(contenders: Contenders, options: dict | None, key: str = KEY) -> float:
    if options is None:
        return contenders.python_lambda(key, PLAIN, Invocation(variables={"PEER_CHANGES": "true"})).seconds
    return contenders.landfall_lambda(key, Invocation(variables=contenders.configure("feed", {"op-column": "op", **options}))).seconds


def reset(servers: Servers) -> None:
    servers.copy_database("before", "work")
    servers.sql("SELECT pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i')")


def remember_every_key(servers: Servers, contenders: Contenders, seed: int) -> None:
    """Leaves the sequence's memory as large as the table, as it is once a feed has delivered every row."""
    servers.copy_database("before", "work")
    first = workloads.write(servers, NARROW, f"SELECT 'U' AS op, * FROM ({PLAIN.select(1, seed)}) r", servers.folder / "first.csv")
    servers.upload(first, "in/first.csv")
    deliver(contenders, SEQUENCE, "in/first.csv")
    [(memory,)] = servers.sql("SELECT table_name FROM information_schema.columns WHERE column_name = 'landfall_position'")
    servers.sql(f"""
        INSERT INTO {memory} SELECT t.id, landfall_kind, landfall_sequence_1, landfall_modified, landfall_position
        FROM t JOIN {memory} m ON t.id <> m.id""", f"VACUUM ANALYZE {memory}")
    servers.copy_database("work", "before")


def middle_times(servers: Servers, ways: list[Callable[[], float]], expected: tuple, live: str) -> list[float]:
    """Lets the ways take turns."""
    def timed(way: Callable[[], float]) -> float:
        reset(servers)
        seconds = way()
        verify(servers, expected, live)
        return seconds

    return [median(seconds) for seconds in zip(*([timed(way) for way in ways] for _ in range(TURNS)))]


def without_page_images(servers: Servers, way: Callable[[], float]) -> float:
    """After a checkpoint, PostgreSQL logs the whole of each page that it changes. In a large table that is one for each row."""
    servers.sql("ALTER SYSTEM SET full_page_writes = off", "SELECT pg_reload_conf()", "CHECKPOINT")
    try:
        return way()
    finally:
        servers.sql("ALTER SYSTEM RESET full_page_writes", "SELECT pg_reload_conf()")


def by_size(servers: Servers, contenders: Contenders, seed: int, scale: float) -> Iterator[tuple[str, ...]]:
    seconds: dict[str, list[list[float]]] = {}
    for rows in (int(size * scale) for size in SIZES):
        prepared = None
        for name, shape, options, live in STRATEGIES:
            if shape is not prepared:
                races.prepare(servers, contenders, shape, shape.select(rows, seed))
                prepared = shape
            if options is SEQUENCE:
                remember_every_key(servers, contenders, seed)
            expected = upload(servers, changes(int(FEW * scale), rows, seed))
            way = partial(deliver, contenders, options)
            seconds.setdefault(name, []).append(middle_times(servers, [way, partial(without_page_images, servers, way)], expected, live))
    for name, (small, large) in seconds.items():
        yield name, duration(small[0]), duration(large[0]), *(f"{slow / quick:.1f}x" for quick, slow in zip(small, large))


def against_peer(servers: Servers, contenders: Contenders, seed: int, scale: float) -> Iterator[tuple[str, ...]]:
    count = int(MANY * scale)
    ways = [partial(deliver, contenders, options) for options in (None, {}, SEQUENCE)]
    for rows in count // 10, count:
        races.prepare(servers, contenders, PLAIN, PLAIN.select(rows, seed))
        expected = upload(servers, changes(count, rows, seed))
        yield f"{count:,} changes to {rows:,} rows", *map(duration, middle_times(servers, ways, expected, "true"))
