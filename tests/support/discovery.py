"""Holding requests and replies against Google's discovery documents."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared" / "facts" / "discovery"
TYPES = {"string": str, "integer": int, "number": (int, float), "boolean": bool, "array": list}


@cache
def _documents():
    return [json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))]


def check_replies(replies):
    """Each is a path, its query and the reply's body."""
    if not FOLDER.is_dir():
        pytest.skip("needs Google's discovery documents in ../shared/facts/discovery")
    assert replies
    for path, query, body in replies:
        document, method = _method_at(path)
        assert set(query) <= set(method["parameters"]), path
        if "readMask" in query:
            fields = document["schemas"]["Location"]["properties"]
            assert set(query["readMask"].split(",")) <= set(fields)
        _check(body, method["response"], document["schemas"], path)


def _method_at(path):
    """The GET whose path fits with the fewest variables."""
    fitting = [
        (method["flatPath"].count("{"), document, method)
        for document in _documents()
        for method in _methods(document)
        if method["httpMethod"] == "GET"
        and re.fullmatch("/" + re.sub(r"\{\w+\}", "[^/]+", method["flatPath"]), path)
    ]
    assert fitting, f"Google has no GET at {path}"
    return min(fitting, key=lambda found: found[0])[1:]


def _methods(resource):
    yield from resource.get("methods", {}).values()
    for inner in resource.get("resources", {}).values():
        yield from _methods(inner)


def _check(value, schema, schemas, where):
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    assert isinstance(value, TYPES.get(schema["type"], dict)), where
    assert value in schema.get("enum", [value]), where
    if schema["type"] == "array":
        for item in value:
            _check(item, schema["items"], schemas, where)
    elif schema["type"] == "object":
        for name, inner in value.items():
            assert name in schema["properties"], f"{where}.{name}"
            _check(inner, schema["properties"][name], schemas, f"{where}.{name}")
