import pytest

import trick


@pytest.fixture
def session():
    return trick.Session(seed=1)
