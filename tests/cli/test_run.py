"""The ./run script, in a checkout of its own with a stand-in Python."""

import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = r"""#!/bin/sh
echo "$*" >> "$CALLS"
case "$*" in
    *print*) echo "$VERSION" ;;
    *sys.exit*) [ "$VERSION" != 3.9 ] ;;
    *ensurepip*) [ "$BROKEN" != venv ] ;;
    "-m venv"*) mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
    *--editable*)
        [ "$BROKEN" != pip ] || exit 1
        echo chatter
        printf '#!/bin/sh\npwd; printf "%%s\\n" "$@"; exit 7\n' > "${0%/*}/altspot"
        chmod +x "${0%/*}/altspot" ;;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    (root / "requirements").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "run", root)
    for name in ("pyproject.toml", "requirements/base.txt", "requirements/dev.txt"):
        (root / name).touch()
    (tmp_path / "python").write_text(PYTHON)
    (tmp_path / "python").chmod(0o755)
    return root


def run(checkout, *arguments, version="3.12", broken=""):
    """Returns the finished process, and the calls that it made to Python."""
    calls = checkout.parent / "calls"
    calls.write_text("")
    environment = {
        "PATH": "/usr/bin:/bin",
        "ALTSPOT_PYTHON": str(checkout.parent / "python"),
        "CALLS": str(calls),
        "VERSION": version,
        "BROKEN": broken,
    }
    command = [checkout / "run", *arguments]
    done = subprocess.run(
        command, cwd=checkout.parent, env=environment, capture_output=True, text=True
    )
    return done, calls.read_text()


def test_the_command_gets_the_callers_folder_arguments_output_and_exit_status(checkout):
    done, _ = run(checkout, "spot", "a b.png")

    assert done.stdout.splitlines() == [str(checkout.parent), "spot", "a b.png"]
    assert done.returncode == 7


def test_a_second_start_runs_no_python_before_the_command(checkout):
    run(checkout)
    done, calls = run(checkout)

    assert (done.returncode, done.stderr, calls) == (7, "", "")


@pytest.mark.parametrize("changed", ["pyproject.toml", "requirements/base.txt"])
def test_changed_requirements_are_installed(checkout, changed):
    run(checkout)
    (checkout / changed).write_text("# changed")

    assert "pip install --no-deps" in run(checkout)[1]


def test_an_interrupted_install_is_done_again(checkout):
    assert run(checkout, broken="pip")[0].returncode == 2
    assert run(checkout)[0].returncode == 7


@pytest.mark.parametrize(
    ("machine", "cause"),
    [({"version": "3.9"}, "is 3.9"), ({"broken": "venv"}, "apt-get install python3.12-venv")],
)
def test_an_unusable_python_gets_a_one_line_cause(checkout, machine, cause):
    done, _ = run(checkout, **machine)

    [line] = done.stderr.splitlines()
    assert cause in line
    assert done.returncode == 2


def test_the_tests_get_their_tools_first(checkout):
    _, calls = run(checkout, "test")

    install, prerequisites, tests = calls.splitlines()[-3:]
    assert install.endswith("requirements/dev.txt")
    assert prerequisites == "-m auditor.cli.prerequisites chromium tesseract"
    assert tests == "-m pytest -n 2"
    assert run(checkout, "test", "-k", "menu")[1].endswith("-m pytest -k menu\n")
