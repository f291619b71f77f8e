import pytest

from tests.support.server import Installation


@pytest.fixture
def installation():
    with Installation() as installation:
        yield installation
