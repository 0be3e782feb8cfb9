"""What a module holds: its submodules, parameters, buffers and code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rushlight._native import Error, Model, Tensor, from_dlpack


class Members(NamedTuple):
    class_name: str
    parameters: list[str]
    buffers: list[str]
    submodules: list[str]
    identity: int


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return (
            f"IncompatibleKeys(missing_keys={self.missing_keys}, "
            f"unexpected_keys={self.unexpected_keys})"
        )


def of(model: Model, path: str) -> Members:
    return Members(*model.members(path))


def joined(*names: str) -> str:
    return ".".join(filter(None, names))


def walk(model: Model, path: str, is_distinct: bool) -> Iterator[tuple[str, Members]]:
    """The module at `path` and all below it, each before its children, and named from there."""
    seen = set()
    pending = [""]
    while pending:
        name = pending.pop()
        members = of(model, joined(path, name))
        if is_distinct and members.identity in seen:
            continue
        seen.add(members.identity)
        yield name, members
        pending += [joined(name, child) for child in reversed(members.submodules)]


def distinct_children(model: Model, path: str) -> list[str]:
    first_names: dict[int, str] = {}
    for name in of(model, path).submodules:
        first_names.setdefault(of(model, joined(path, name)).identity, name)
    return list(first_names.values())


def tensors(
    model: Model, path: str, kinds: Sequence[str], prefix: str, recurse: bool, is_distinct: bool
) -> Iterator[tuple[str, Tensor]]:
    """`kinds` are fields of Members."""
    seen = set()
    for owner, members in walk(model, path, is_distinct) if recurse else [("", of(model, path))]:
        for name in (name for kind in kinds for name in getattr(members, kind)):
            tensor, _ = model.attribute(joined(path, owner, name))
            if not is_distinct or tensor not in seen:
                seen.add(tensor)
                yield joined(prefix, owner, name), tensor


def state(model: Model, path: str) -> dict[str, Tensor]:
    return dict(tensors(model, path, ("parameters", "buffers"), "", True, False))


def _source_for(key: str, given: Any, own: Tensor) -> Tensor:
    """Raises ValueError, with a line for the message, if it cannot be copied into `own`."""
    if not hasattr(given, "__dlpack__") and not hasattr(given, "__array__"):
        raise ValueError(f'"{key}" must be a tensor or an array, but is {type(given).__name__}.')
    if not hasattr(given, "__dlpack__"):
        given = given.__array__()
    source = from_dlpack(given.detach() if hasattr(given, "detach") else given)
    if own.ndim == 0 and source.shape == (1,):
        return source[0]
    if source.shape != own.shape:
        raise ValueError(
            f"size mismatch for {key}: it has the shape {list(source.shape)} in the state_dict, "
            f"and {list(own.shape)} in the model."
        )
    return source


def load_state(model: Model, path: str, given: Mapping[str, Any], strict: bool) -> IncompatibleKeys:
    if not isinstance(given, Mapping):
        raise TypeError(f"a state_dict maps names to tensors, but this is {type(given).__name__}")
    own = state(model, path)
    keys = IncompatibleKeys([k for k in own if k not in given], [k for k in given if k not in own])
    faults = [
        f"{kind} key(s) in state_dict: " + ", ".join(f'"{name}"' for name in names) + "."
        for kind, names in zip(("Missing", "Unexpected"), keys)
        if strict and names
    ]
    if faults and not own:
        faults.append("The model has no parameters or buffers. Freezing makes constants of them.")
    sources = {}
    for key in filter(given.__contains__, own):
        try:
            sources[key] = _source_for(key, given[key], own[key])
        except ValueError as fault:
            faults.append(str(fault))
    if faults:
        name = of(model, path).class_name.rpartition(".")[2]
        raise Error("\n\t".join([f"Error(s) in loading state_dict for {name}:", *faults]))
    model.overwrite([own[key] for key in sources], list(sources.values()))
    return keys


def _definition(text: str, opening: str) -> str:
    """The statement of `text` that starts so, with what is indented under it."""
    found = re.search(rf"^{re.escape(opening)}.*\n(?:(?: .*)?\n)*", text + "\n", re.MULTILINE)
    if found is None:
        raise Error("the module has no forward method, and so no code")
    return found[0].rstrip() + "\n"


def code(model: Model, path: str) -> str:
    files = model.code_files()
    prefix, _, name = of(model, path).class_name.rpartition(".")
    saved = files.get(f"code/{prefix.replace('.', '/')}.py")
    if saved is None and not path:
        return "\n".join(files.values())
    body = _definition(saved or "", f"class {name}(").partition("\n")[2]
    forward = _definition(re.sub(r"(?m)^  ", "", body), "def forward(")
    head, arrow, rest = re.sub(r"^(def forward\(\w+): [\w.]+", r"\1", forward).partition(") -> ")
    return re.sub(r"\n +", "\n    ", head) + arrow + rest
