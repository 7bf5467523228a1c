"""The build back end for pip: a wheel holds what `make install` installs.

Run as `wheels.py AUDITWHEEL FOLDER`, it makes one that also carries its libraries.
"""

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = re.findall(r'kVersion = "(.*)"', Path("lib/base/version.hpp").read_text())[0]
NAME = f"plypipe-{VERSION}"
PLATFORM = re.sub(r"[-.]", "_", sysconfig.get_platform())

Files = dict[str, tuple[bytes, int]]  # Content and mode, by the path below a prefix.


def metadata() -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = ["Metadata-Version: 2.1", "Name: plypipe", f"Version: {VERSION}", "License: MIT"]
    lines += [f"Summary: {project['description']}", f"Requires-Python: {project['requires-python']}"]
    lines += [f"Requires-Dist: {package}" for package in project["dependencies"]]
    for extra, packages in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {package}; extra == "{extra}"' for package in packages]
    return "\n".join(lines) + "\n"


def installed() -> Files:
    with TemporaryDirectory() as stage:
        # pip shows no prompt, so sudo must not ask for a password.
        make = ["make", "install", f"DESTDIR={stage}", "PREFIX=/", "INSTALL_PACKAGES=no"]
        subprocess.run(make, check=True)
        subprocess.run(["strip", *Path(stage, "bin").iterdir()], check=True)
        return {
            str(path.relative_to(stage)): (path.read_bytes(), path.stat().st_mode)
            for path in sorted(Path(stage).rglob("*"))
            if path.is_file()
        }


def place_in_wheel(path: str) -> str:
    """The one from which pip puts the file at the same path below the environment."""
    if package := re.fullmatch(r"lib/python[^/]*/[a-z]*-packages/(.*)", path):
        return package[1]
    return f"{NAME}.data/scripts/{path[4:]}" if path.startswith("bin/") else f"{NAME}.data/data/{path}"


def pack(files: Files, place: Callable[[str], str], platforms: str, folder: str) -> str:
    info = f"{NAME}.dist-info"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms.split("."))
    texts = {
        "METADATA": metadata(),
        "LICENSE": Path("LICENSE").read_text(),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: plypipe\nRoot-Is-Purelib: false\n{tags}",
    }
    members = {place(path): file for path, file in files.items()}
    members |= {f"{info}/{name}": (text.encode(), 0o100644) for name, text in texts.items()}
    record = ""
    for path, (content, _) in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(content)}\n"
    members[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode(), 0o100644

    name = f"{NAME}-py3-none-{platforms}.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, (content, mode) in members.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = mode << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    return pack(installed(), place_in_wheel, PLATFORM, wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{NAME}.tar.gz"
    archive = ["git", "archive", f"--prefix={NAME}/", f"--add-virtual-file={NAME}/PKG-INFO:{metadata()}"]
    subprocess.run([*archive, "--output", os.path.join(sdist_directory, name), "HEAD"], check=True)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(metadata())
    return info.name


def build_portable_wheel(auditwheel: str, folder: str) -> str:
    """auditwheel would hide a wheel's scripts behind Python, so it gets the tools as plain files."""
    files = installed()
    tools = {path: file for path, file in files.items() if path.startswith("bin/")}
    with TemporaryDirectory() as work:
        plain = os.path.join(work, pack(tools, str, PLATFORM, work))
        subprocess.run([auditwheel, "repair", "--wheel-dir", f"{work}/repaired", plain], check=True)
        (repaired,) = Path(work, "repaired").iterdir()
        with zipfile.ZipFile(repaired) as wheel:
            for entry in wheel.infolist():
                if not entry.is_dir() and ".dist-info/" not in entry.filename:
                    files[entry.filename] = wheel.read(entry), entry.external_attr >> 16
    return pack(files, place_in_wheel, repaired.stem.rpartition("-")[2], folder)


if __name__ == "__main__":
    print(os.path.join(sys.argv[2], build_portable_wheel(sys.argv[1], sys.argv[2])))
