from tests.docs.examples import ROOT, files, steps, typed

PAGE = ROOT / "docs/tutorial.md"


def test_each_step_prints_what_the_page_shows(new_repo):
    repo = new_repo(git=False).write(files(PAGE))
    assert len(steps(PAGE)) > 15
    for step in steps(PAGE):
        output = typed(repo, step.command).stdout
        assert step.printed(output), f"$ {step.command}\n{output}"
