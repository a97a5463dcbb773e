# SPDX-License-Identifier: MPL-2.0
"""The instructions of the NEON back end, with their pipelines and latencies on a Neoverse N1."""

from ecfast.gen.backends.aarch64_code import Form


def _vector(mnemonic: str, lanes: str = "4s", more: str = "") -> Form:
    return Form(
        f"{mnemonic} v{{0}}.{lanes}, v{{1}}.{lanes}, v{{2}}.{lanes}{more}", "v", "vector", 2
    )


def _shift(mnemonic: str, lanes: str) -> Form:
    return Form(f"{mnemonic} v{{0}}.{lanes}, v{{1}}.{lanes}, #{{2}}", "v", "vector shift", 2)


def _integer(text: str) -> Form:
    return Form(text, "x", "integer", 1)


def _long_products(suffix: str, first: str, second: str) -> tuple[Form, Form]:
    """The one that starts a sum, and the one that adds to it."""
    starting = f"smull{suffix} v{{0}}.2d, v{{1}}.{first}, v{{2}}.{second.format('{3}')}"
    adding = f"smlal{suffix} v{{0}}.2d, v{{2}}.{first}, v{{3}}.{second.format('{4}')}"
    return Form(starting, "v", "vector multiply", 4), Form(adding, "v", "vector multiply", 4, True)


# On four limbs.
ADD, SUB, AND = _vector("add"), _vector("sub"), _vector("and", "16b")
ZIP, UNZIP = ((_vector(f"{name}1"), _vector(f"{name}2")) for name in ("zip", "uzp"))
EXTRACT = _vector("ext", "16b", ", #{3}")
NEGATE = Form("neg v{0}.4s, v{1}.4s", "v", "vector", 2)
SHIFT_UP, SHIFT_DOWN = _shift("shl", "4s"), _shift("sshr", "4s")
SHIFT_EACH = _vector("sshl")._replace(pipes="vector shift")
TIMES = _vector("mul")._replace(pipes="vector multiply", latency=5)
ADD_TIMES = Form("mla v{0}.4s, v{2}.4s, v{3}.4s", "v", "vector multiply", 5, overwrites=True)
INSERT_IF = Form("bit v{0}.16b, v{2}.16b, v{3}.16b", "v", "vector", 2, overwrites=True)
SPREAD_LANE = Form("dup v{0}.4s, v{1}.s[{2}]", "v", "vector", 2)
ZEROS = Form("movi v{0}.4s, #0", "v", "vector", 2)
MASKS = Form("mvni v{0}.4s, #{1:#x}, lsl #24", "v", "vector", 2)

# On two sums of 64 bits.
PRODUCTS_OF_HALF = _long_products("", "2s", "2s"), _long_products("2", "4s", "4s")
PRODUCTS_BY_LANE = _long_products("", "2s", "s[{}]")
NARROW = Form("xtn v{0}.2s, v{1}.2d", "v", "vector", 2)
TIMES_TWO_LANES = _vector("mul", "2s")._replace(pipes="vector multiply", latency=4)
ADD_SUMS, SUMS_UP, SUMS_DOWN = _vector("add", "2d"), _shift("shl", "2d"), _shift("sshr", "2d")
ADD_CARRIES = Form("ssra v{0}.2d, v{2}.2d, #{3}", "v", "vector shift", 4, overwrites=True)

# Between the two banks.
SPREAD = Form("dup v{0}.4s, w{1}", "v", "multiply", 3)
TO_BOTH_HALVES = Form("dup v{0}.2d, x{1}", "v", "multiply", 3)
TO_HIGH_HALF = Form("mov v{0}.d[1], x{2}", "v", "multiply", 5, overwrites=True)
FROM_HALF = Form("mov x{0}, v{1}.d[{2}]", "x", "vector shift", 2)

# In general registers.
SCALAR_PRODUCTS = (
    Form("smull x{0}, w{1}, w{2}", "x", "multiply", 2),
    Form("smaddl x{0}, w{2}, w{3}, x{1}", "x", "multiply", 2),
)
SCALAR_TIMES = Form("mul w{0}, w{1}, w{2}", "x", "multiply", 2)
SCALAR_ADD = _integer("add x{0}, x{1}, x{2}")
SCALAR_ADD_SHIFTED = _integer("add x{0}, x{1}, x{2}, lsl #{3}")
SCALAR_DOWN = _integer("asr x{0}, x{1}, #{2}")
LIMB_UP, ADD_LIMB_UP = _integer("lsl w{0}, w{1}, #{2}"), _integer("add w{0}, w{1}, w{2}, lsl #{3}")
SCALAR_MASK = _integer("and w{0}, w{1}, #{2:#x}")
SCALAR_NEGATE = _integer("neg w{0}, w{1}")
SCALAR_EXTEND = _integer("sxtw x{0}, w{1}")
LOW_LIMB, HIGH_LIMB = _integer("mov w{0}, w{1}"), _integer("lsr x{0}, x{1}, #32")
JOIN_LIMBS = _integer("orr x{0}, x{1}, x{2}, lsl #32")
SHORT_CONSTANT = _integer("mov w{0}, #{1:#x}")
LONG_CONSTANT = _integer("mov w{0}, #{1:#x}\nmovk w{0}, #{2:#x}, lsl #16")._replace(latency=2)

# By the kind of register. The fields after any register are a pointer's number and an offset.
_ACCESSES = {"w": "r w", "x": "r x", "d": "r d", "q": "r q", "unaligned q": "ur q"}
LOADS = {
    kind: Form(f"ld{x}{{0}}, [x{{1}}, {{2}}]", "x" if kind in "wx" else "v", "memory", 5)
    for kind, x in _ACCESSES.items()
}
STORES = {
    kind: Form(f"st{x}{{1}}, [x{{2}}, {{3}}]", "", "memory", 1) for kind, x in _ACCESSES.items()
}
