import pytest


@pytest.fixture
def repo(new_repo):
    """These commands never use the resident server, so once is enough."""
    return new_repo()
