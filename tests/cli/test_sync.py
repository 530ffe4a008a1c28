import json

from tests.clones import board, clone_of, sync, task_ids, with_remote


def test_sync_tells_the_loser_of_a_claim(repo, person):
    board(with_remote(repo)).create("One", id="t"), sync(repo)
    other = clone_of(repo, "other")
    assert other.json("sync")["received"] == 1
    board(other).claim("t"), board(repo).claim("t"), sync(other)
    said = person(repo, "sync").stdout
    assert said.startswith("origin: received 1 receipt, sent 1.\nLost ") and "brain task release t" in said


def test_an_agent_backs_up_and_only_a_person_restores(repo, person):
    board(with_remote(repo)).create("One", id="t")
    path, new = repo.json("backup")["path"], clone_of(repo, "new")
    assert path.startswith(repo.env["HOME"]) and "needs a person" in new.brain("restore", path, code=1).stderr
    del new.env["BRAIN_ACTOR"]
    assert json.loads(person(new, "restore", path, "--json").stdout)["receipts"] == 1 and task_ids(new) == ["t"]
