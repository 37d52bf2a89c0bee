"""`make bundle`: a zip with Python, Pitchleague and its libraries, for 64-bit Windows."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import trimming
from pitchleague import __version__

ROOT = Path(__file__).resolve().parent.parent
ZIP = ROOT / "dist" / f"Pitchleague-{__version__}-windows.zip"
TOP_FOLDER = f"Pitchleague {__version__}"
LAUNCHER = "Start Pitchleague.cmd"
PYTHON = "3.11"  # Wine 8 cannot run 3.12, so it could not be tested.
# Windows allows 260 characters. The rest are for the folder that it is unzipped into.
LONGEST_PATH = 140

_OURS = ("pitchleague", "scoring", "leagues")
# Beside python.exe, Windows finds these with no PATH. Windows 10 has its own C runtime.
_PROGRAM_FILES = (
    *("python.exe", "python3*.dll", "vcruntime140*.dll", "msvcp140.dll", "DLLs/*.pyd"),
    *(f"Library/bin/{name}.dll" for name in ("lib*", "ffi*", "sqlite3", "zlib")),
)
_CONDA_PACKAGES_LEFT_OUT = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata"}
_CONDA_PACKAGES_LEFT_OUT |= {"ucrt", "vcomp14", "wheel"}


def main() -> None:
    if not shutil.which("micromamba"):
        sys.exit("The bundle's Python comes from conda-forge, so install micromamba first.")
    ZIP.parent.mkdir(exist_ok=True)
    ZIP.unlink(missing_ok=True)
    with TemporaryDirectory(dir=ZIP.parent) as folder:
        work = Path(folder)
        top = work / TOP_FOLDER
        program, packages = top / "program", top / "program" / "packages"
        windows = fetch_python(work / "windows", "--platform", "win-64")
        # Bytecode is the same on every system, but not in every version of Python.
        compiler = fetch_python(work / "native") / "bin" / "python"
        _install_packages(packages, work)
        _copy_python(windows, program)
        _copy_licences(windows, program / "licences")
        _pack_modules(compiler, windows / "Lib", packages, program)
        _write_text(ROOT / "bundle" / "read_me.txt", top / "Read me.txt")
        _write_text(ROOT / "bundle" / "launcher.cmd", top / LAUNCHER)
        _write_zip(top)


def fetch_python(folder: Path, *options: str) -> Path:
    channel = ("--override-channels", "--channel", "conda-forge")
    create = ("micromamba", "create", "--yes", "--quiet", "--prefix", folder)
    _run(*create, *channel, *options, f"python={PYTHON}")
    return folder


def _install_packages(packages: Path, work: Path) -> None:
    uv = (sys.executable, "-m", "uv", "--quiet")
    _run(*uv, "build", "--wheel", "--out-dir", work, ROOT)
    [wheel] = work.glob("*.whl")
    windows = ("--python-version", PYTHON, "--python-platform", "x86_64-pc-windows-msvc")
    pinned = ("--only-binary", ":all:", "--constraints", "constraints.txt")
    _run(*uv, "pip", "install", "--target", packages, *windows, *pinned, wheel)
    trimming.remove(packages, trimming.PACKAGES)


def _copy_python(windows: Path, program: Path) -> None:
    for pattern in _PROGRAM_FILES:
        for path in windows.glob(pattern):
            shutil.copy(path, program)
    trimming.remove(program, trimming.EXTENSIONS)
    # With this file, Python ignores the registry, PYTHONPATH and any other Python's packages.
    (program / "python._pth").write_text("modules.zip\n.\npackages\n", encoding="ascii")


def _copy_licences(windows: Path, licences: Path) -> None:
    for record in windows.glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if package["name"] not in _CONDA_PACKAGES_LEFT_OUT and texts.is_dir():
            shutil.copytree(texts, licences / package["name"])
    _write_text(ROOT / "LICENSE", licences / "Pitchleague.txt")


def _pack_modules(compiler: Path, standard: Path, packages: Path, program: Path) -> None:
    """Compile everything, so that the first start is quick, and zip what can run from a zip."""
    trimming.remove(standard, trimming.STANDARD_LIBRARY)
    # Unzipping changes files' times, so bytecode must not depend on them.
    compile_all = (compiler, "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash")
    # Ours keep their source: pydantic reads it, and the workbook reader is run as a script.
    _run(*compile_all, "-s", packages, *(packages / name for name in _OURS))
    libraries = [path for path in packages.iterdir() if path.name not in _OURS]
    _run(*compile_all, "-b", "-s", packages, *libraries)
    _run(*compile_all, "-b", "-s", standard, standard)
    for path in (*_files(standard), *(file for each in libraries for file in _files(each))):
        if path.suffix == ".py":
            path.unlink()
    for library in filter(Path.is_dir, libraries):
        if library.name == "tzdata" or {file.suffix for file in _files(library)} == {".pyc"}:
            library.rename(standard / library.name)
    with zipfile.ZipFile(program / "modules.zip", "w") as modules:
        for path in sorted(standard.rglob("*")):
            modules.write(path, path.relative_to(standard))


def _write_zip(top: Path) -> None:
    # The launcher is unzipped last, so that it cannot be started too soon.
    files = sorted(_files(top), key=lambda path: (path.name == LAUNCHER, path))
    longest = max((str(path.relative_to(top.parent)) for path in files), key=len)
    if len(longest) > LONGEST_PATH:
        sys.exit(f"This path is too long for Windows to unzip: {longest}")
    with zipfile.ZipFile(ZIP, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            archive.write(path, path.relative_to(top.parent))
    unzipped = sum(path.stat().st_size for path in files)
    print(
        f"{ZIP.relative_to(ROOT)} is {ZIP.stat().st_size / 1e6:.1f} MB. Unzipped, it is "
        f"{unzipped / 1e6:.1f} MB in {len(files):,} files. Its longest path is {len(longest)}."
    )


def _files(path: Path) -> list[Path]:
    return [each for each in (path, *path.rglob("*")) if each.is_file()]


def _write_text(source: Path, target: Path) -> None:
    target.write_text(source.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


if __name__ == "__main__":
    main()
