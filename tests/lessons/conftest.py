import pytest


@pytest.fixture(autouse=True)
def own_folder(as_a_user):
    pass
