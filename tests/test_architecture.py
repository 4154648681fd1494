"""What the architecture guide says of imports."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
ORDER = [
    "_util",
    "textbook",
    "data",
    "tree",
    "learn",
    "draw",
    "formats",
    "teach",
    "model",
    "measure",
    "sklearn",
    "report",
    "cli",
    "__main__",
]


def imports():
    """Each module's imports from the package, late ones included."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "mltrees").rglob("*.py")
    }
    del paths["mltrees"]  # It only lists the public names.
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                members = {f"{node.module}.{alias.name}" for alias in node.names} & set(paths)
                graph[name] |= members or {node.module} & set(paths)
    return graph


def test_imports_run_one_way():
    graph = imports()
    TopologicalSorter(graph).prepare()  # It raises on a cycle.
    for name, others in graph.items():
        rank = ORDER.index(name.split(".")[1])
        assert [other for other in others if ORDER.index(other.split(".")[1]) > rank] == [], name


def test_the_engine_is_private_to_the_learner():
    users = [name for name, others in imports().items() if any(".engine" in o for o in others)]
    assert users
    assert [name for name in users if not name.startswith("mltrees.learn.")] == []
