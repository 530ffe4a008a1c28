import json

COOKIES = "docs/adr/0002-signed-cookies.md"


def statuses(repo, *words):
    return {each["id"]: each["status"] for each in repo.json("decision", "list", *words)["decisions"]}


def test_an_agent_proposes_and_a_person_decides(shop, agent, person):
    agent(shop, "decision", "new", "Use JWT", "--decision", "Tokens.", "--evidence", "require_login")
    before = (shop.root / COOKIES).read_text()
    assert "once accepted" in agent(shop, "decision", "supersede", "2", "3").stdout
    for deed in ("accept", "reject"):
        assert "needs a person" in agent(shop, "decision", deed, "3", code=1).stderr
    assert (shop.root / COOKIES).read_text() == before
    assert statuses(shop, "--status", "proposed") == {"ADR-0003": "proposed"}

    person(shop, "decision", "accept", "ADR-3", "--reason", "scales", env={"GIT_AUTHOR_NAME": "ann"})
    assert (shop.root / COOKIES).read_text() == before.replace(
        "Accepted", "Superseded by [3. Use JWT](0003-use-jwt.md)"
    )
    assert statuses(shop) == {"ADR-0001": "superseded", "ADR-0002": "superseded", "ADR-0003": "accepted"}
    assert statuses(shop, "--as-of", "2025-12-31") == {"ADR-0001": "superseded", "ADR-0002": "accepted"}

    shown = shop.json("decision", "show", "use jwt")
    acts = [(act["action"], act["actor"]) for act in shown["history"]]
    assert acts == [("new", "test-agent"), ("supersede", "test-agent"), ("accept", "ann")]
    assert [(each["locator"], each["state"]) for each in shown["evidence"]] == [
        ("shop/auth.py::require_login", "unchanged")
    ]
    shop.write({"shop/auth.py": "def require_login(request):\n    return None\n"})
    text = shop.brain("decision", "show", "3").stdout
    assert "accepted by ann: scales" in text and "(changed)" in text and "Tokens." in text


def test_list_pages_and_refuses_bad_options(shop):
    page = shop.json("decision", "list", "--limit", "1")
    assert page["omitted"] == 1
    assert page["decisions"][0].items() >= {"id": "ADR-0001", "date": "2024-01-05", "superseded_by": [COOKIES]}.items()
    assert "YYYY-MM-DD" in shop.json("decision", "list", "--as-of", "03-04-2024", code=2)["error"]["message"]
    assert "no status" in shop.brain("decision", "list", "--status", "done", code=2).stderr


def test_graph_draws_supersessions_and_keeps_titles_text(shop):
    shop.write({"docs/adr/0003-x.md": '# a"] --> b\n\nStatus: draft\n'})
    lines = shop.brain("decision", "graph").stdout.splitlines()
    assert [line.strip() for line in lines if "-->" in line] == ['n1 -->|"supersedes"| n0']
    canvas = json.loads(shop.brain("decision", "graph", "2", "--format", "canvas").stdout)
    assert (len(canvas["nodes"]), len(canvas["edges"])) == (2, 1)
