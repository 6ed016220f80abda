"""Writing one function in LLVM's language, and making machine code of it."""

import ctypes
import math
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from llvmlite import binding, ir

DOUBLE, WORD, ROW, POINTER = ir.DoubleType(), ir.IntType(64), ir.IntType(32), ir.PointerType()
C_TYPES: dict[str, Any] = {
    "double": ctypes.c_double,
    "i64": ctypes.c_uint64,
    "ptr": ctypes.c_void_p,
}

EXP_SAMPLES = 500


@cache
def _processor() -> tuple[str, str]:
    """This one's name and features."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def register_width() -> int:
    """How many doubles the processor works on at once."""
    features = _processor()[1].split(",")
    return 8 if "+avx512f" in features else 4 if "+avx" in features else 2


@cache
def _exp_address() -> int:
    """Of the C function that math.exp calls, found from the library that holds the math module."""
    name = "ucrtbase" if sys.platform == "win32" else getattr(math, "__file__", None)
    exp = ctypes.CDLL(name).exp
    exp.restype, exp.argtypes = ctypes.c_double, [ctypes.c_double]
    samples = [20 * math.sin(n) for n in range(EXP_SAMPLES)]
    if list(map(exp, samples)) != list(map(math.exp, samples)):
        raise ArithmeticError("its exp is not Python's")
    return ctypes.cast(exp, ctypes.c_void_p).value or 0


class Function(ir.IRBuilder):
    """A function that is being written. It returns a word. No operation is fused or reordered."""

    def __init__(self, *arguments: ir.Type) -> None:
        function = ir.Function(ir.Module(), ir.FunctionType(WORD, arguments), "run")
        for argument in function.args:
            if argument.type == POINTER:
                argument.add_attribute("noalias")  # nothing is reached through two of them
        super().__init__(function.append_basic_block())
        self.arguments = function.args

    def exp(self, x: ir.Value) -> ir.Value:
        kind = ir.FunctionType(DOUBLE, [DOUBLE]).as_pointer()
        return self.call(self.inttoptr(WORD(_exp_address()), kind), [x], attrs=["readnone"])

    def element(self, start: ir.Value, index: ir.Value, kind: ir.Type = DOUBLE) -> ir.Value:
        """The address of start[index]."""
        return self.gep(start, [index], inbounds=True, source_etype=kind)

    def variable(self, first: ir.Value) -> ir.Value:
        """The address of a new one, which LLVM will keep in registers."""
        with self.goto_entry_block():
            address = self.alloca(first.type)
        self.store(first, address)
        return address

    @contextmanager
    def loop(self, count: ir.Value | int) -> Iterator[ir.Value]:
        """Repeats what is written inside for 0, 1, ... below `count`, which is at least 1."""
        before, body, after = self.block, self.append_basic_block(), self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        index = self.phi(WORD)
        index.add_incoming(WORD(0), before)
        yield index
        following = self.add(index, WORD(1))
        index.add_incoming(following, self.block)
        last = WORD(count) if isinstance(count, int) else count
        self.cbranch(self.icmp_signed("<", following, last), body, after)
        self.position_at_end(after)

    def machine_code(self, result: ir.Value) -> Any:
        """End the function, and give it as a callable. Its memory goes when the callable does."""
        self.ret(result)
        name, features = _processor()
        target = binding.Target.from_default_triple()
        machine = target.create_target_machine(name, features, opt=2, jit=True)
        context = binding.create_context()  # its own, as a shared one would keep its constants
        module = binding.parse_assembly(str(self.module), context)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        _optimise(module, machine)
        engine = binding.create_mcjit_compiler(module, machine)
        engine.finalize_object()
        kinds = [C_TYPES[str(argument.type)] for argument in self.arguments]
        run = ctypes.CFUNCTYPE(ctypes.c_uint64, *kinds)(engine.get_function_address("run"))
        weakref.finalize(run, _close, engine, context).atexit = False  # a thread may be in it
        return run


def _optimise(module: Any, machine: Any) -> None:
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = False  # that is done already
    builder = binding.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    passes.run(module, builder)
    with suppress(AttributeError):  # llvmlite has this method, but its close() misses it
        binding.newpassmanagers.NewPassManager._dispose(passes)
        passes.detach()


def _close(*owners: Any) -> None:
    """In this order, which the garbage collector would not keep."""
    for owner in owners:
        owner.close()
