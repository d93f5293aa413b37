import io
import os
import shutil
import sys

import pytest

from auditor.cli import prerequisites
from crawler.rendering import chromium

COPY = shutil.which("cp")
APT_TESSERACT = "apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-eng"


class Machine:
    """A PATH that holds only stand-in programs, which record how they were called."""

    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "calls"
        self.log.touch()
        self.has("working")

    def has(self, name, then="", installs=None):
        if installs:
            then += f"\n{COPY} '{self.folder}/working' '{self.folder}/{installs}'"
        program = self.folder / name
        record = f'[ "$1" = --version ] || echo "{name} $*" >> \'{self.log}\''
        program.write_text(f"#!/bin/sh\n{record}\n{then}\n")
        program.chmod(0o755)

    @property
    def calls(self):
        return self.log.read_text().splitlines()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.delenv("ALTSPOT_CHROMIUM", raising=False)
    monkeypatch.setattr(chromium, "_MAC_APPS", ())
    monkeypatch.setattr(prerequisites, "PLAYWRIGHT", ("playwright",))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    return Machine(tmp_path)


@pytest.fixture
def user(machine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    machine.has("sudo", then='exec "$@"')
    machine.has("dnf", installs="tesseract")
    return machine


def test_nothing_is_run_or_said_when_both_are_there(machine, capfd):
    for name in ("chromium", "tesseract", "apt-get", "playwright"):
        machine.has(name)

    assert prerequisites.main(["chromium", "tesseract"]) == 0
    assert machine.calls == []
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("manager", ["apt-get", "dnf", "pacman", "zypper", "brew"])
def test_root_installs_tesseract_directly_and_keeps_standard_output_clean(machine, manager, capfd):
    machine.has("sudo")
    machine.has(manager, then="echo unpacking", installs="tesseract")

    assert prerequisites.ensure_tesseract()
    assert {call.split()[0] for call in machine.calls} == {manager}
    assert "tesseract" in machine.calls[-1]
    output, errors = capfd.readouterr()
    assert output == ""
    assert "unpacking" in errors


def test_a_failed_apt_update_does_not_stop_the_install(machine):
    machine.has("apt-get", then='[ "$1" != update ] || exit 100', installs="tesseract")

    assert prerequisites.ensure_tesseract()
    assert machine.calls == ["apt-get update", APT_TESSERACT]


@pytest.mark.parametrize(
    ("answer", "agreed"),
    [("y\n", True), ("Yes\n", True), ("n\n", False), ("\n", False), ("", False)],
)
def test_sudo_is_used_only_after_a_yes(user, monkeypatch, answer, agreed):
    screen = Terminal()
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    monkeypatch.setattr(sys, "stderr", screen)

    assert prerequisites.ensure_tesseract() is agreed
    assert "Run `sudo dnf install -y tesseract tesseract-langpack-eng`?" in screen.getvalue()
    assert [call.split()[0] for call in user.calls] == (["sudo", "dnf"] if agreed else [])


def test_without_a_terminal_the_sudo_command_is_only_printed(user, monkeypatch, capfd):
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))

    assert not prerequisites.ensure_tesseract()
    assert user.calls == []
    assert "run: sudo dnf install -y tesseract" in capfd.readouterr().err


def test_a_user_without_sudo_is_told_what_root_should_run(user, capfd):
    (user.folder / "sudo").unlink()

    assert not prerequisites.ensure_tesseract()
    assert user.calls == []
    assert "run as root: dnf install" in capfd.readouterr().err


def test_homebrew_never_gets_sudo(user):
    (user.folder / "dnf").unlink()
    user.has("brew", installs="tesseract")

    assert prerequisites.ensure_tesseract()
    assert user.calls == ["brew install tesseract"]


def test_a_machine_with_no_way_to_install_gets_a_cause(machine, capfd):
    assert prerequisites.main(["chromium", "tesseract"]) == 1
    errors = capfd.readouterr().err
    assert "No package manager was found" in errors
    assert "Chromium was not installed" in errors
    assert "Tesseract was not installed" in errors


def test_playwrights_download_comes_before_the_systems_package(machine):
    (machine.folder / "chromium_headless_shell-1/linux").mkdir(parents=True)
    machine.has("playwright", installs="chromium_headless_shell-1/linux/chrome-headless-shell")
    machine.has("apt-get")

    assert prerequisites.ensure_chromium()
    assert machine.calls == ["playwright install --only-shell chromium"]


def test_the_systems_package_stands_in_for_a_failed_download(machine):
    machine.has("playwright", then="exit 1")
    machine.has("dnf", installs="chromium")

    assert prerequisites.ensure_chromium()
    assert machine.calls[-1] == "dnf install -y chromium"


def test_a_chromium_that_cannot_start_gets_its_libraries(machine):
    machine.has("chromium", then="exit 127")
    machine.has("playwright", then='[ "$1" = install-deps ] || exit 0', installs="chromium")
    machine.has("apt-get")

    assert prerequisites.ensure_chromium()
    assert machine.calls[-1] == "playwright install-deps chromium"


def test_a_mistyped_chromium_setting_is_named_and_nothing_is_installed(machine, monkeypatch, capfd):
    monkeypatch.setenv("ALTSPOT_CHROMIUM", "/opt/chromum")
    machine.has("playwright")

    assert not prerequisites.ensure_chromium()
    assert machine.calls == []
    assert "ALTSPOT_CHROMIUM is /opt/chromum" in capfd.readouterr().err
