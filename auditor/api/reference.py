"""The OpenAPI document, laid out for a page that needs no script."""

import json
from collections import defaultdict
from typing import Any

Node = dict[str, Any]


def operations_by_tag(document: Node) -> dict[str, list[Node]]:
    grouped = defaultdict(list)
    for address, operations in document["paths"].items():
        for method, operation in operations.items():
            in_query = [one for one in operation["parameters"] if one["in"] == "query"]
            inputs = [_field(one["name"], one["schema"], one["required"]) for one in in_query]
            body = operation.get("requestBody", {}).get("content", {})
            for content in body.values():
                inputs += _fields(content["schema"])
            grouped[operation["tags"][0]].append(
                operation
                | {
                    "method": method.upper(),
                    "address": address,
                    "inputs": inputs,
                    "bodies": [(media, _kind(one["schema"])) for media, one in body.items()],
                    "answers": [_answer(*pair) for pair in operation["responses"].items()],
                }
            )
    return dict(grouped)


def shapes(document: Node) -> dict[str, list[Node]]:
    """Without those that only hold query parameters, which nothing refers to."""
    text, schemas = json.dumps(document), document["components"]["schemas"]
    return {name: _fields(schemas[name]) for name in sorted(schemas) if f'/{name}"' in text}


def _answer(status: int | str, response: Node) -> tuple[str, Node | None]:
    schema = response.get("content", {}).get("application/json", {}).get("schema")
    return "otherwise" if status == "default" else str(status), schema and _kind(schema)


def _fields(schema: Node) -> list[Node]:
    required = schema.get("required", ())
    return [
        _field(name, one, name in required) for name, one in schema.get("properties", {}).items()
    ]


def _field(name: str, schema: Node, required: bool) -> Node:
    description = schema.get("description", "")
    return {"name": name, "kind": _kind(schema), "required": required, "description": description}


def _kind(schema: Node) -> Node:
    """A type in words, and the shape that it links to, if any."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return {"text": name, "shape": name}
    if "anyOf" in schema:
        kinds = [_kind(option) for option in schema["anyOf"]]
        return kinds[0] | {"text": " or ".join(kind["text"] for kind in kinds)}
    if "items" in schema:
        kind = _kind(schema["items"])
        return kind | {"text": f"list of {kind['text']}"}
    return {"text": ", ".join(schema.get("enum", ())) or schema.get("format") or schema["type"]}
