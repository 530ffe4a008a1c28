"""Machines that lack something, and files as they are really saved."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from tests.conftest import BRAIN

BOM = b"\xef\xbb\xbf"

NO_NETWORK = """
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(99)
sys.addaudithook(refuse)
"""
NO_EXTENSIONS = "sys.modules['sqlite3'] = sys.modules['_sqlite3'] = None"
NO_GRAMMARS = "sys.modules['tree_sitter_language_pack'] = None"


def brain_with(lack, repo, *words, code=0):
    program = f"import os, sys\n{lack}\nfrom cli.launcher import main\nmain()"
    command = [sys.executable, "-P", "-c", program, *words, "--json"]
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, text=True, timeout=120)
    assert done.returncode == code, done.stderr + done.stdout
    return json.loads(done.stdout)


def check_named(name, report):
    return next(check for check in report["checks"] if check["name"] == name)


def test_a_fresh_install_finds_symbols_with_no_network_and_no_model(repo):
    del repo.env["BRAIN_MODEL"], repo.env["HF_HUB_OFFLINE"]
    repo.write({"a.py": "def refund(): ...\n"})
    assert brain_with(NO_NETWORK, repo, "search", "refund")["hits"][0]["symbol"] == "refund"


def test_a_model_that_cannot_be_reached_is_one_line_and_no_retries(shop):
    del shop.env["BRAIN_MODEL"], shop.env["HF_HUB_OFFLINE"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        shop.env["HF_ENDPOINT"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        (line,) = shop.brain("index", code=1).stderr.splitlines()
    assert "cannot download the model" in line


def test_a_missing_grammar_is_named_and_its_files_follow_once_it_is_back(repo):
    repo.write({"a.py": "def refund(): ...\n"})
    assert "the python grammar" in brain_with(NO_GRAMMARS, repo, "status")["skipped"][0]["reason"]
    assert check_named("index", brain_with(NO_GRAMMARS, repo, "doctor", code=1))["state"] == "fail"
    assert repo.found("refund") == ["a.py"]


def test_a_python_whose_sqlite_loads_no_extension(shop, with_model):
    shop.env |= with_model
    assert brain_with(NO_EXTENSIONS, shop, "search", "reimburse a customer")["hits"][0]["symbol"] == "refund"
    assert check_named("sqlite", brain_with(NO_EXTENSIONS, shop, "doctor"))["backend"] == "apsw"


def test_a_repository_on_a_machine_without_git(shop):
    shop.write({".gitignore": "built/\n", "built/a.py": "def refund(): ...\n"})
    shop.env["PATH"] = str(shop.root / "nowhere")
    assert shop.found("refund") == ["shop/billing.py"]
    assert shop.project().graph.callers("load_session").total == 1


def test_why_says_when_it_cannot_read_a_files_commits(shop):
    shop.project().why("shop/auth.py")
    assert shop.notices.heard == []
    shop.env["PATH"] = str(shop.root / "nowhere")
    shop.project().why("shop/auth.py")
    assert shop.notices.heard == ["git is not on PATH, so commits may be missing"]


@pytest.mark.parametrize("was_used", [False, True])
def test_a_read_only_project_is_read_quietly_and_refuses_a_write(shop, was_used):
    def brain(*words):
        # A mount of the command's own, since permissions do not bind root.
        script = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && cd "$0" && exec "$@"'
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, shop.root, BRAIN, *words]
        return subprocess.run(command, env=shop.env, capture_output=True, text=True, timeout=120)

    if not shutil.which("unshare") or brain("--version").returncode:
        pytest.skip("no read-only mount can be made here")
    if was_used:
        shop.found("refund")
    shop.write({"new.py": "def zebra(): ...\n"})
    read, write = brain("search", "zebra"), brain("remember", "Zebras run")
    assert ("new.py" in read.stdout, read.stderr) == (True, "")
    assert write.returncode == 1 and "Read-only file system" in write.stderr
    assert "is read-only" in brain("doctor").stdout


def test_ignore_files_that_a_full_disk_left_empty_are_written_again(shop):
    shop.write({".brain/cache/.gitignore": "", ".brain/.gitignore": ""}).found("refund")
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("mark", [b"", BOM], ids=["crlf", "bom and crlf"])
def test_code_and_notes_saved_on_windows_give_the_same_answers(new_repo, shop_files, mark):
    def answers(files):
        project = new_repo().write(files).project()
        hits = [project.search(query, explain=True).hits for query in ("login redirect", "signing in", "load_session")]
        packs = project.context("why does login redirect loop"), project.show("load_session", "Login#Risks", "Login")
        passages = [each._replace(digest="") for group in (*hits, *(pack.items for pack in packs)) for each in group]
        return passages, project.graph.callers("load_session").rows, project.links("Login"), project.decisions()

    saved = {path: mark + text.replace("\n", "\r\n").encode() for path, text in shop_files.items()}
    clean = answers(shop_files)
    assert all(clean)
    assert answers(saved) == clean
