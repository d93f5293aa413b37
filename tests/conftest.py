from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models_folder(tmp_path_factory):
    from tests.support.models import lay_out

    return lay_out(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def spotter(models_folder):
    from spotting.engines import Options, open_spotter

    return open_spotter(Options(models=models_folder))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the labelled images and real sites in ../shared/data")
    return folder
