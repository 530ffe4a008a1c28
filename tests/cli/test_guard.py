import json
import shlex


def test_a_refusal_gives_the_command_that_lifts_it(repo, person, agent):
    refused = repo.json("guard", "check", "--command", "git push", code=1)
    assert (refused["decision"], refused["rule"]) == ("ask", "push")
    granting = shlex.split(refused["reason"].partition("run: brain ")[2])
    assert "needs a person" in agent(repo, *granting, code=1).stderr
    grant = json.loads(person(repo, *granting, "--json").stdout)["grant"]
    assert repo.brain("guard", "check", "--command", "git push").stdout.startswith("allow granted by")
    assert repo.json("grant", "list") == {"grants": [grant], "omitted": 0}
    assert "is revoked" in person(repo, "grant", "revoke", grant["id"]).stdout


def test_policy_shows_where_each_rule_comes_from_and_no_literal(repo):
    shared = {"protected": ["gen/"], "allow": {"push": ["*"]}, "redact": {"literals": ["Project Zebra"]}}
    repo.write({".brain/policy.shared.json": json.dumps(shared)})
    built_in, own = repo.brain("policy").stdout.split(".brain/policy.shared.json\n")
    assert "pushing needs a person" in built_in
    assert "write gen/" in own and "brain trust" in own and "1 literal" in own and "Zebra" not in own
    repo.write({".brain/policy.shared.json": "{"})
    assert repo.json("policy", code=1)["error"]["code"] == "bad-policy"
