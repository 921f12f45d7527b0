"""The daemon's CPU time for a request, with many stored games and with few."""

import json
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import PEOPLE, with_games
from tests.benchmarks.processes import cpu_seconds
from tests.demo_process import Demo

MANY, FEW = 10_000, 100
READS = ("state", "games", "games/3", "standings", "people")


def measure(scratch):
    with Demo(with_games(scratch / "many", MANY)) as many, Demo(with_games(scratch / "few", FEW)) as few:

        def figure(route, bodies):
            runs = [(cpu_ms(many, route, large), cpu_ms(few, route, small)) for large, small in bodies]
            name = f"`/api/{route}` with {MANY:,} games, against {FEW}"
            return Figure(name, *map(median, zip(*runs, strict=True)), "ms")

        for route in READS:
            yield figure(route, [(None, None)] * 21)
        yield figure(
            "rename", [[json.dumps({"from": it, "to": f"{it} B"}).encode()] * 2 for it in PEOPLE[:3]]
        )
        yield figure("backup", [(None, None)] * 3)
        yield figure("restore", [(ask(many, "backup"), ask(few, "backup"))] * 3)


def cpu_ms(demo, route, body):
    before = cpu_seconds(demo.process.pid)
    ask(demo, route, body)
    return 1000 * (cpu_seconds(demo.process.pid) - before)


def ask(demo, route, body=None):
    kind = "zip" if route == "restore" else "json"
    headers = {"Authorization": f"Bearer {demo.key}", "Content-Type": f"application/{kind}"}
    with build_opener(ProxyHandler({})).open(Request(f"{demo.url}api/{route}", body, headers)) as reply:
        return reply.read()
