"""What goes wrong around a command. Nothing is lost, nothing hangs, and no part of an answer passes as whole."""

import json
import random
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

MODULES = 120


def modules(word):
    return {f"m{n}.py": f"from m0 import base\n\n\ndef {word}_{n}():\n    return base()\n" for n in range(1, MODULES)}


@pytest.fixture
def many(repo):
    return repo.write({"m0.py": "def base():\n    return 0\n", **modules("apple")}).commit()


def callers(repo):
    return sorted(edge["source"]["symbol"] for edge in repo.json("graph", "callers", "base", "--limit", "0")["edges"])


def whole(word):
    return sorted(f"{word}_{n}" for n in range(1, MODULES))


def test_thirty_two_clients_during_a_branch_switch(many):
    many.git("switch", "--quiet", "--create", "other")
    many.write(modules("birch")).commit()
    assert callers(many) == whole("birch")
    with ThreadPoolExecutor(32) as clients:
        answers = [clients.submit(many.json, "search", "base") for _ in range(32)]
        for branch in ("main", "other", "main"):
            many.git("switch", "--quiet", branch)
    assert all(answer.result()["hits"] for answer in answers)
    assert callers(many) == whole("apple")


def test_kills_at_any_moment_of_indexing_leave_a_whole_answer(many):
    many.env["BRAIN_SERVER"], dice = "off", random.Random(0)
    for word in ("birch", "cedar", "daisy"):
        many.write(modules(word))
        for _ in range(2):
            with many.start("index", "--no-vectors") as indexing:
                time.sleep(dice.uniform(0.1, 0.7))
                indexing.kill()
        assert callers(many) == whole(word)


@pytest.mark.parametrize("room", [0, 20_000, 150_000])
def test_a_disk_that_fills_up_fails_in_one_line_and_is_recovered_from(many, room):
    many.env["BRAIN_SERVER"] = "off"
    many.brain("task", "create", "Kept", "--id", "kept")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with many.start("graph", "callers", "base", "--json", preexec_fn=limit, stderr=subprocess.DEVNULL) as asked:
        assert json.load(asked.stdout)["error"]["code"] == "system"
    assert callers(many) == whole("apple")
    assert many.json("task", "show", "kept")["task"]["title"] == "Kept"
    assert many.json("audit", "verify")["ok"]


@pytest.mark.parametrize("seed", range(3))
def test_an_index_with_damaged_pages_gives_the_whole_answer(many, seed):
    assert callers(many) == whole("apple")
    many.brain("server", "stop")
    index, dice = many.root / ".brain/cache/brain.db", random.Random(seed)
    data = bytearray(index.read_bytes())
    for start in dice.sample(range(4096, len(data), 4096), len(data) // 4096 // 4):
        data[start : start + 4096] = dice.randbytes(4096)
    index.write_bytes(data)
    assert callers(many) == whole("apple")
    assert many.json("search", "apple_7")["hits"][0]["path"] == "m7.py"
