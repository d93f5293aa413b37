import pytest

from tests.production.shop import open_shop
from tests.production.systems import Deployment
from tests.support import services


def _server(kind):
    try:
        with services.running(kind) as server:
            yield server
    except services.Missing as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def postgres():
    yield from _server(services.Postgres)


@pytest.fixture
def redis():
    yield from _server(services.Redis)


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    with open_shop(tmp_path_factory.mktemp("signals")) as shop:
        yield shop


@pytest.fixture(scope="session")
def audited(shop, tmp_path_factory, models_folder):
    """A home in which the shop has had one audit, which nothing disturbed."""
    altspot = Deployment(tmp_path_factory.mktemp("audited"), models_folder)
    done = altspot.run("audit", shop.url, "--rate", "0", "--render", "never")
    assert done.returncode == 0, done.stderr
    return altspot


@pytest.fixture(scope="session")
def undisturbed(audited):
    outcome = audited.outcome()
    assert {"text-not-in-alt", "missing-name"} <= {rule for rule, *_ in outcome["findings"]}
    assert (len(outcome["pages"]), len(outcome["images"])) == (3, 6)
    return outcome
