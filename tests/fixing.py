"""Real venvs with real pip, and a folder of small wheels from our own kernels as their index."""

import base64
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile

from harness import BASE_ENV, FIXTURES, as_bytes, cuwhy

FITS = FIXTURES / "12.4-70_80_90.so"
CUDA_13 = FIXTURES / "13.2-80_p80.so"
MACHINE = ["--gpu", "A100", "--driver", "535"]
SITE = f"lib/python3.{sys.version_info.minor}/site-packages"


def wheel(folder, name, version, files, requires=(), tag="py3-none-any"):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {
        **{path: as_bytes(content) for path, content in files.items()},
        f"{info}/METADATA": as_bytes(metadata + "".join(f"Requires-Dist: {r}\n" for r in requires)),
        f"{info}/WHEEL": as_bytes(f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"),
    }
    path = folder / f"{info.removesuffix('.dist-info')}-{tag}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    record = f"{info}/RECORD,,\n"
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in files.items():
            archive.writestr(member, content)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record += f"{member},sha256={digest.decode()},{len(content)}\n"
        archive.writestr(f"{info}/RECORD", record)
    return path


@functools.cache
def facts(code):
    return cuwhy("list", code, "--format", "facts").stdout.split("\t", 2)[2].strip()


def make_template(folder):
    """A venv that holds only pip. The tests share its files through hard links."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    for path in (folder / SITE).iterdir():
        if not path.name.startswith("pip"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return folder


class Shop:
    """A venv, the wheels that its installer can get, and the table that cuwhy plans from."""

    def __init__(self, template, folder):
        self.folder, self.env, self.wheels = folder, folder / "my env", folder / "wheels"
        shutil.copytree(template, self.env, symlinks=True, copy_function=os.link)
        self.site = self.env / SITE
        self.rows = []
        self.variables = {
            "PIP_NO_INDEX": 1,
            "PIP_FIND_LINKS": self.wheels,
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": 1,
            "PIP_NO_CACHE_DIR": 1,
            "CUWHY_RELEASES": folder / "releases.txt",
        }

    def publish(self, name, version, code=None, requires=(), more=None, **row):
        """`listed` is the code that the table claims for it, or None to leave it out."""
        module = row.get("module", name.replace("-", "_"))
        files = {f"{module}/__init__.py": f"VERSION = {version!r}\n", **(more or {})}
        if code:
            files[f"{module}/_C.so"] = code
        if listed := row.get("listed", code):
            label = version.replace("+", "-")
            cells = [version, row.get("index", "-"), "linux", "3.8+", "2.17"]
            cells += [
                str(row.get("size", 1000)),
                row.get("marks", "-"),
                row.get("pins", "-"),
                label,
            ]
            file = f"{name}\tfile\t{label}\t{module}/_C.so\t-\t{facts(listed)}\n"
            self.rows.append((name, file + "\t".join([name, "wheel", *cells, "measured\tpypi\n"])))
        table = "".join(text for _, text in sorted(self.rows, key=lambda pair: pair[0]))
        (self.folder / "releases.txt").write_text(f"date\t2026-12-01\n{table}")
        return wheel(self.wheels, name, version, files, requires, row.get("tag", "py3-none-any"))

    def place(self, *wheels):
        """Leaves what pip would, without the second that pip takes to start."""
        for path in wheels:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(self.site)
                info = os.path.dirname(archive.namelist()[-1])
            (self.site / info / "INSTALLER").write_text("pip\n")
            with (self.site / info / "RECORD").open("a") as record:
                record.write(f"{info}/INSTALLER,,\n")

    def environment(self, **more):
        return {key: str(value) for key, value in {**BASE_ENV, **self.variables, **more}.items()}

    def pip(self, *arguments):
        command = [self.env / "bin/python", "-m", "pip", *arguments]
        subprocess.run(command, env=self.environment(), check=True, capture_output=True)

    def run(self, *arguments, **variables):
        command = ["fix", "--env", self.env, *MACHINE, *arguments]
        return cuwhy(*command, env=self.environment(**variables), stdin=subprocess.DEVNULL)

    def fix(self, *arguments, **variables):
        result = self.run(*arguments, "--json", **variables)
        return {**json.loads(result.stdout), "status": result.returncode, "log": result.stderr}

    def packages(self):
        names = (path.name.removesuffix(".dist-info") for path in self.site.glob("*.dist-info"))
        return sorted(name for name in names if not name.startswith("pip-"))

    def files(self):
        """All but pip, byte code and an installer's own notes, with the content."""
        notes = ("RECORD", "INSTALLER", "REQUESTED", "uv_cache.json")
        return {
            str(path.relative_to(self.site)): path.read_bytes()
            for top in self.site.iterdir()
            if not top.name.startswith(("pip", "sitecustomize"))
            for path in [top, *top.rglob("*")]
            if path.is_file() and path.suffix != ".pyc" and path.name not in notes
        }

    def sabotage(self, script):
        """Python that runs at the start of every pip from now on."""
        (self.site / "sitecustomize.pth").write_text(f"import sys; exec({script!r}, {{}})\n")

    def stop_sabotage(self):
        (self.site / "sitecustomize.pth").unlink()
