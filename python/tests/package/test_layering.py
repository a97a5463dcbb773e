# SPDX-License-Identifier: MPL-2.0
"""Who may import whom. This reads the source, so it sees imports inside functions too."""

import ast
import importlib.util
import re
import subprocess
import sysconfig
from pathlib import Path

import ecfast

PACKAGE = Path(ecfast.__file__).parent


def parts_used(files):
    """The names directly under `ecfast`, or under its `_base`, that these files import."""
    names = set()
    for file in files:
        package = ".".join(file.relative_to(PACKAGE.parent).parent.parts)
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(f"{alias.name}.*" for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                names.update(f"{base}.{alias.name}" for alias in node.names)
    return {found[1] for name in names if (found := re.match(r"ecfast\.(?:_base\.)?(\w+)", name))}


def test_the_contracts_in_pyproject(pytestconfig):
    command = [Path(sysconfig.get_path("scripts"), "lint-imports"), "--no-cache"]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_importing_the_package_brings_in_no_tool():
    """The contracts cover what is inside the package, and not its own `__init__`."""
    used = parts_used([PACKAGE / "__init__.py"])
    assert "_keys" in used
    public = {file.stem for file in PACKAGE.glob("[a-z]*.py")}
    assert used <= {"_curve", "_keys", "errors", "search_path", *public}


def test_the_generator_needs_no_compiled_core():
    """Only `gen.load` makes a Curve, and the build of that core runs the rest."""
    folder = PACKAGE / "gen"
    used = parts_used({*folder.rglob("*.py")} - {folder / "__init__.py", folder / "loader.py"})
    shared = {"_catalogue", "_formats", "_toolbox", "errors", "search_path", "sources"}
    assert {"gen"} <= used <= {"gen", *shared}


def test_the_oracle_and_the_case_maker_share_only_names_and_parameters():
    patterns = ("_oracle*.py", "_make*.py", "_material.py", "_cases.py")
    files = [file for pattern in patterns for file in (PACKAGE / "kat").glob(pattern)]
    assert parts_used(files) == {"_catalogue", "algorithms", "errors", "kat"}
