"""Models, as objects whose attributes are their methods, weights and submodules."""

from __future__ import annotations

import functools
import os
import weakref
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Any, BinaryIO

from rushlight import _members
from rushlight._native import Caller, Device, DType, Error, Model, Tensor

Path = str | os.PathLike[str]


class _Whole:
    """What a module and its submodules share."""

    def __init__(self, model: Model, optimize: bool) -> None:
        self.model = model
        self.optimize = optimize
        # Those that keep bound methods among their own attributes, to be called quickly.
        self.callers: weakref.WeakSet[Module] = weakref.WeakSet()

    def forget_methods(self) -> None:
        for module in list(self.callers):
            for name in (*module._methods, "_call"):
                vars(module).pop(name, None)


class Module(Caller):
    """A loaded archive, one of its submodules, or the functions of some source.

    A model's own method or attribute wins over a name of this class. `Module.save(model, path)`
    reaches the latter in any case.
    """

    _whole: _Whole
    _path: str
    _prefix: str
    _methods: frozenset[str]
    _attributes: frozenset[str]

    def __init__(self, whole: _Whole, path: str = "") -> None:
        prefix = f"{path}." if path else ""
        methods = frozenset(whole.model.method_names(path))
        attributes = frozenset(whole.model.attribute_names(path))
        # Python looks at the class before it asks `__getattr__`.
        hidden = (methods | attributes) & _OWN_NAMES
        if hidden:
            object.__setattr__(self, "__class__", _yielding(hidden))
        vars(self).update(
            _whole=whole,
            _path=path,
            _prefix=prefix,
            _methods=methods,
            _attributes=attributes,
        )

    def __getattr__(self, name: str) -> Any:
        state = vars(self)
        is_call = name == "_call" and "forward" in state.get("_methods", ())
        if is_call or name in state.get("_methods", ()):
            self._whole.callers.add(self)
            full_name = self._prefix + ("__call__" if is_call else name)
            state[name] = method = self._whole.model.method(full_name)
            return method
        if name not in state.get("_attributes", ()):
            wanted = "forward" if name == "_call" else name
            raise AttributeError(f"the module has no method or attribute {wanted!r}")
        value, is_module = self._whole.model.attribute(self._prefix + name)
        return Module(self._whole, self._prefix + name) if is_module else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._attributes:
            raise AttributeError(f"the module has no attribute {name!r}")
        self._whole.model.set_attribute(self._prefix + name, value)
        self._whole.forget_methods()

    def __dir__(self) -> list[str]:
        return sorted(_OWN_NAMES | self._methods | self._attributes)

    def __repr__(self) -> str:
        methods = ", ".join(self._whole.model.method_names(self._path)) or "no methods"
        return f"<rushlight.Module with {methods}>"

    def __reduce__(self) -> tuple[Any, ...]:
        model = self._whole.model
        source = model.source()
        contents = model.save_bytes(None, {}, [], False) if source is None else source
        optimize = self._whole.optimize
        return _rebuild, (contents, model.device(), optimize, self._path, model.precision())

    def __deepcopy__(self, memo: dict[int, Any]) -> Module:
        return Module.clone(self)

    def __copy__(self) -> Module:
        return Module(self._whole, self._path)

    def __getitem__(self, key: int | str) -> Module:
        """A child, as of a `Sequential`, a `ModuleList` or a `ModuleDict`."""
        names = _members.of(self._whole.model, self._path).submodules
        if isinstance(key, str) and key not in names:
            raise KeyError(key)
        return Module(self._whole, self._prefix + (key if isinstance(key, str) else names[key]))

    def __iter__(self) -> Iterator[Any]:
        members = _members.of(self._whole.model, self._path)
        if members.class_name.endswith(".ModuleDict"):
            return iter(members.submodules)
        return (Module(self._whole, self._prefix + name) for name in members.submodules)

    def __len__(self) -> int:
        return len(_members.of(self._whole.model, self._path).submodules)

    def __contains__(self, name: object) -> bool:
        return name in _members.of(self._whole.model, self._path).submodules

    def __bool__(self) -> bool:
        return True

    @property
    def original_name(self) -> str:
        """The name of the class that it was made from."""
        return _members.of(self._whole.model, self._path).class_name.rpartition(".")[2]

    @property
    def code(self) -> str:
        """The code of `forward`, or all of a source file."""
        return _members.code(self._whole.model, self._path)

    def named_modules(
        self, memo: None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        for name, _ in _members.walk(self._whole.model, self._path, remove_duplicate):
            module = Module(self._whole, self._prefix + name) if name else self
            yield _members.joined(prefix, name), module

    def named_children(self) -> Iterator[tuple[str, Module]]:
        for name in _members.distinct_children(self._whole.model, self._path):
            yield name, Module(self._whole, self._prefix + name)

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        model, kinds = self._whole.model, ("parameters",)
        return _members.tensors(model, self._path, kinds, prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        model, kinds = self._whole.model, ("buffers",)
        return _members.tensors(model, self._path, kinds, prefix, recurse, remove_duplicate)

    def modules(self) -> Iterator[Module]:
        return (module for _, module in Module.named_modules(self))

    def children(self) -> Iterator[Module]:
        return (module for _, module in Module.named_children(self))

    def parameters(self, recurse: bool = True) -> Iterator[Tensor]:
        return (tensor for _, tensor in Module.named_parameters(self, recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (tensor for _, tensor in Module.named_buffers(self, recurse=recurse))

    def get_submodule(self, target: str) -> Module:
        return _look_up(dict(Module.named_modules(self, None, "", False)), "submodule", target)

    def get_parameter(self, target: str) -> Tensor:
        return _look_up(dict(Module.named_parameters(self, "", True, False)), "parameter", target)

    def get_buffer(self, target: str) -> Tensor:
        return _look_up(dict(Module.named_buffers(self, "", True, False)), "buffer", target)

    def state_dict(self, *, prefix: str = "", keep_vars: bool = False) -> dict[str, Tensor]:
        """The parameters and buffers, on the model's own memory."""
        state = _members.state(self._whole.model, self._path)
        return {prefix + key: each if keep_vars else each.detach() for key, each in state.items()}

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True
    ) -> _members.IncompatibleKeys:
        """Copies tensors or arrays into the parameters and buffers. An error changes nothing."""
        return _members.load_state(self._whole.model, self._path, state_dict, strict)

    def requires_grad_(self, requires_grad: bool = True) -> Module:
        for parameter in Module.parameters(self):
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self) -> None:
        for parameter in Module.parameters(self):
            parameter.grad = None

    def method_names(self) -> list[str]:
        return self._whole.model.method_names(self._path)

    def attribute_names(self) -> list[str]:
        return self._whole.model.attribute_names(self._path)

    def extra_files(self) -> dict[str, bytes]:
        model = self._whole.model
        return {name: model.extra_file(name) for name in model.extra_file_names()}

    def precision(self) -> str:
        return self._whole.model.precision()

    def clone(self) -> Module:
        """A module with its own state, which shares code and weights with this one."""
        return Module(_Whole(self._whole.model.clone(), self._whole.optimize), self._path)

    def to(
        self,
        target: Any = None,
        dtype: Any = None,
        non_blocking: bool = False,
        *,
        device: Any = None,
    ) -> Module:
        """Moves the model to a device, or converts it to a dtype, or both. Returns itself."""
        whole = _whole_of(self, "moved")
        if isinstance(target, Tensor):
            target, dtype = target.device, target.dtype
        if device is not None and target is not None:
            target, dtype = device, target
        whole.model = whole.model.to(device if target is None else target, dtype)
        whole.forget_methods()
        return self

    def cpu(self) -> Module:
        return Module.to(self, "cpu")

    def cuda(self, device: Any = None) -> Module:
        return Module.to(self, Device("cuda" if device is None else device))

    def half(self) -> Module:
        return Module.to(self, DType.float16)

    def bfloat16(self) -> Module:
        return Module.to(self, DType.bfloat16)

    def float(self) -> Module:
        return Module.to(self, DType.float32)

    def double(self) -> Module:
        return Module.to(self, DType.float64)

    def train(self, mode: bool = True) -> Module:
        self._whole.model.set_training(mode, self._path)
        return self

    def eval(self) -> Module:
        return Module.train(self, False)

    def save(
        self,
        file: Path | BinaryIO,
        *,
        device: Any = None,
        extra_files: Mapping[str, str | bytes] | None = None,
        functions: Sequence[str] = (),
        _extra_files: Mapping[str, str | bytes] | None = None,
    ) -> None:
        """Writes an archive that PyTorch loads too, for `device` if that is given."""
        model = _whole_of(self, "saved").model
        extras = {**(_extra_files or {}), **(extra_files or {})}
        if isinstance(file, str | os.PathLike):
            model.save(os.fsencode(file), device, extras, list(functions))
        else:
            file.write(model.save_bytes(device, extras, list(functions), True))


_OWN_NAMES = frozenset(name for name in vars(Module) if not name.startswith("_"))


@functools.cache
def _yielding(names: frozenset[str]) -> type[Module]:
    """A class like Module, in which these names are the model's."""

    def model_member(name: str) -> property:
        return property(lambda module: Module.__getattr__(module, name))

    return type("Module", (Module,), {name: model_member(name) for name in names})


def _look_up(members: Mapping[str, Any], kind: str, name: str) -> Any:
    if name not in members:
        raise AttributeError(f"the module has no {kind} {name!r}")
    return members[name]


def _whole_of(module: Module, deed: str) -> _Whole:
    if module._path:
        raise Error(f"only a whole model can be {deed}, not its submodule {module._path!r}")
    return module._whole


def _rebuild(
    contents: str | bytes,
    device: Device | None,
    optimize: bool,
    path: str,
    precision: str = "float32",
) -> Module:
    if isinstance(contents, str):
        return compile(contents, device, optimize=optimize, precision=precision)
    return Module(load(contents, device, optimize=optimize, precision=precision)._whole, path)


def load(
    file: Path | bytes | BinaryIO,
    device: Any = None,
    *,
    map_location: Any = None,
    optimize: bool = True,
    precision: str = "float32",
    _extra_files: MutableMapping[str, Any] | None = None,
) -> Module:
    """Loads an archive from a path, bytes or an open file, or source from a path ending in .py.

    A `precision` of "bfloat16" or "int8-weights" trades accuracy for speed in float32 models.
    `map_location`, which is `device`, and `_extra_files` are as `torch.jit.load` has them.
    """
    if map_location is not None and device is not None:
        raise TypeError("map_location is another name for device: give only one of them")
    device = device if map_location is None else map_location
    if isinstance(device, Mapping) or callable(device):
        raise TypeError("a model goes to one device: name it, as in map_location='cpu'")
    if isinstance(file, str | os.PathLike):
        model = Model.load(os.fsencode(file), device, optimize, precision)
    else:
        data = file if isinstance(file, bytes | bytearray | memoryview) else file.read()
        model = Model.load_bytes(bytes(data), device, optimize, precision)
    if _extra_files is not None:
        for name in set(_extra_files) & set(model.extra_file_names()):
            _extra_files[name] = model.extra_file(name)
    return Module(_Whole(model, optimize))


def compile(
    source: str, device: Any = None, *, optimize: bool = True, precision: str = "float32"
) -> Module:
    """The functions in Python source. Only those that are called have to be TorchScript."""
    return Module(_Whole(Model.compile(source, "<source>", device, optimize, precision), optimize))
