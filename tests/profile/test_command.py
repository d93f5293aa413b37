"""`altspot audit --profile-photos`."""

import json

from tests.profile.support import takeout_folder, zipped
from tests.support.banners import banner, encoded
from tests.support.commands import Installation
from tests.support.servers import serving_folder


def test_a_takeout_archive_is_audited_with_the_site_and_a_bad_one_stops_it(tmp_path, models_folder):
    (tmp_path / "index.html").write_text("<title>Alder Bakery</title><p>Bread, baked daily.</p>")
    flyer = encoded(banner("Alder Bakery", "Call us on", "(212) 555-0117", ""))
    good, bad = tmp_path / "takeout.zip", tmp_path / "bad.zip"
    good.write_bytes(zipped(takeout_folder(222, {"flyer.jpeg": flyer})))
    bad.write_bytes(zipped({"../flyer.png": flyer}))
    altspot = Installation(tmp_path / "home", models_folder)

    with serving_folder(tmp_path) as address:
        command = ("audit", address, "--render", "never", "--rate", "0", "--json")
        refused = altspot.run(*command, "--profile-photos", bad)
        done = altspot.run(*command, "--profile-photos", good, "--fail-on", "high")

    assert (refused.returncode, refused.stdout) == (2, "")
    assert "bad.zip was refused" in refused.stderr
    assert done.returncode == 1, done.stderr
    assert "1 photo read at 1 location" in done.stderr
    first = json.loads(done.stdout)["findings"][0]
    assert (first["rule"], first["pages"]) == ("profile-fact-conflict", [])
    assert first["image"].endswith("/flyer.jpeg")
