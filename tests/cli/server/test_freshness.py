"""A server's answer is never older than the files. Nothing here sleeps."""

import shutil


def found(repo, query):
    return [hit["path"] for hit in repo.json("search", query)["hits"]]


def test_a_save_is_in_the_next_answer(shop):
    for word in ("alpha", "bravo", "delta", "gamma"):
        shop.write({"a.py": f"def {word}(): ...\n", f"{word}/new/b.py": f"{word} = 1\n"})
        assert sorted(found(shop, word)) == ["a.py", f"{word}/new/b.py"]
    (shop.root / "a.py").unlink()
    (shop.root / "gamma").rename(shop.root / "moved")
    assert found(shop, "gamma") == ["moved/new/b.py"]
    shop.write({".gitignore": "moved/\n"})
    assert found(shop, "gamma") == []


def test_a_commit_and_a_branch_switch(shop):
    assert found(shop, "late") == []
    shop.git("switch", "--quiet", "-c", "next")
    assert found(shop.write({"a.py": "def late(): ...\n"}).commit(), "late") == ["a.py"]
    shop.git("switch", "--quiet", "main")
    assert found(shop, "late") == []
    assert shop.git("status", "--porcelain") == ""


def test_worktrees_share_a_server_but_no_answer(shop, until):
    shop.brain("status")
    shop.git("worktree", "add", "--quiet", ".wt/x")
    worktree = shop.at(".wt/x").write({"a.py": "def zebra(): ...\n"})
    assert (found(worktree, "zebra"), found(shop, "zebra")) == (["a.py"], [])
    assert shop.json("server", "status")["worktrees"] == [str(shop.root), str(worktree.root)]
    shop.git("worktree", "remove", "--force", ".wt/x")
    until(lambda: shop.json("server", "status")["worktrees"] == [str(shop.root)])


def test_a_worktree_that_is_made_anew_in_the_same_place(shop):
    for word in ("zebra", "okapi", "tapir"):
        shop.git("worktree", "add", "--quiet", "--detach", "../x")
        worktree = shop.at("../x").write({f"{word}.py": "animal = 1\n"})
        assert found(worktree, "animal") == [f"{word}.py"]
        shop.git("worktree", "remove", "--force", "../x")


def test_what_other_processes_do_to_the_index(shop):
    assert found(shop, "refund") == ["shop/billing.py"]
    shop.write({"a.py": "zebra = 1\n"}).brain("index", "--rebuild")
    assert found(shop.write({"b.py": "zebra = 2\n"}), "zebra") == ["a.py", "b.py"]
    shutil.rmtree(shop.root / ".brain")
    assert found(shop, "refund") == ["shop/billing.py"]


def test_a_change_of_settings(shop):
    shop.write({"choices/pool.md": "# Pool\n\nStatus: accepted\n\nzebra\n"})
    assert shop.json("search", "zebra")["hits"][0]["kind"] == "note"
    shop.write({".brain/config.toml": 'decision_folders = ["choices"]\n'})
    assert shop.json("search", "zebra")["hits"][0]["kind"] == "decision"


def test_six_searches_and_two_index_runs(shop):
    shop.write({f"m{n}.py": f"def zebra_{n}(): ...\n" for n in range(100)})
    runs = [shop.start("index") for _ in range(2)]
    searches = [shop.start("search", "zebra", "--limit", "0") for _ in range(6)]
    outputs = [process.communicate()[0] for process in searches + runs]
    assert [process.returncode for process in searches + runs] == [0] * 8
    assert [output.count(".py:1-1") for output in outputs[:6]] == [100] * 6
