"""The guest's disks: a blank system, and a bench with the released and the present source, and wheels."""

import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
RELEASE = "aa6ccf2"
GUEST_PYTHON = "3.13"


def make_blank_disk(directory):
    if not (directory / "root.img").exists():
        run("bash", HERE / "build-root.sh", directory)
    run("qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", "root.img", directory / "disk.qcow2")


def make_bench(directory):
    with bench(directory, HERE / "inside") as files:
        (files / "released").mkdir()
        run("tar", "-xC", files / "released", input=run("git", "archive", RELEASE))
        for source in (files / "released", files / "present"):
            download_wheels(source, directory / "wheels", *requirements(source, "pico"))


@contextmanager
def bench(directory, scripts):
    """Makes bench.img of the scripts, this checkout, the wheels and whatever is added meanwhile."""
    with TemporaryDirectory() as scratch:
        files = Path(scratch)
        shutil.copytree(scripts, files / "inside")
        shutil.copy(HERE / "inside/obey.sh", files / "inside")
        (files / "present").mkdir()
        names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        packed = run("tar", "-c", "--null", "--ignore-failed-read", "-T", "-", input=names)
        run("tar", "-xC", files / "present", input=packed)
        yield files
        shutil.copytree(directory / "wheels", files / "wheels")
        run("mkfs.ext4", "-q", "-F", "-d", files, directory / "bench.img", "256M")


def requirements(source, *extras):
    settings = tomllib.loads((source / "pyproject.toml").read_text())
    project = settings["project"]
    wanted = settings["build-system"]["requires"] + project["dependencies"]
    return wanted + [name for extra in extras for name in project["optional-dependencies"][extra]]


def download_wheels(source, wheels, *wanted):
    options = f"--only-binary :all: --python-version {GUEST_PYTHON}".split()
    pip_download(wheels, *options, "-c", source / "constraints.txt", *wanted)


def pip_download(wheels, *arguments):
    run(sys.executable, "-m", "pip", "download", "--quiet", "--quiet", "-d", wheels, *arguments)


def run(*command, **options):
    return subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, **options).stdout
