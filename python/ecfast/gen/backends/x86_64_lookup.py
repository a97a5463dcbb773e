# SPDX-License-Identifier: MPL-2.0
"""The lookup of x86-64, which reads every entry of a table and keeps one."""

from ecfast.gen.backends.assembly import function
from ecfast.gen.backends.unit import LOOKUP_CONTRACT

_VECTOR_BYTES = 32
_SCRATCH_VECTORS = 6  # on every target

# Both replace the total by what is at the place, where the mask is set. Intel's CPUs split the
# first into two or three operations, and the second needs AVX-512.
_BY_BLEND = "vblendvps {mask}, {place}, {total}, {total}"
_BY_TRUTH_TABLE = "vpternlogq $184, {place}, {mask}, {total}"


def lookup(prefix: str, entry_words: int, *, avx512: bool = False) -> list[str]:
    """The last vector of an entry overlaps the one before it when the size is not a multiple.

    Entries with more vectors than there are registers take several passes over the table.
    """
    size = 8 * entry_words
    keep = (_BY_TRUTH_TABLE if avx512 else _BY_BLEND).format
    width, kind = (_VECTOR_BYTES, "ymm") if size >= _VECTOR_BYTES else (16, "xmm")
    offsets = [min(offset, size - width) for offset in range(0, size, width)]
    wanted, current, minus_one, mask, *sums = (f"%{kind}{i}" for i in range(16))
    sums = sums[: len(offsets)]
    lines = [
        "vmovd  %ecx, %xmm0",
        f"vpbroadcastd %xmm0, {wanted}",
        f"vpcmpeqd {minus_one}, {minus_one}, {minus_one}",
    ]
    for first in range(0, len(offsets), len(sums)):
        columns = list(zip(offsets[first:], sums, strict=False))
        lines += [
            "mov    %rsi, %rax",
            "mov    %rdx, %rcx",
            f"vpxor  {current}, {current}, {current}",
            *(f"vpxor  {total}, {total}, {total}" for _, total in columns),
            ".p2align 5",
            "1:",
            f"vpcmpeqd {wanted}, {current}, {mask}",
            f"vpsubd {minus_one}, {current}, {current}",
        ]
        lines += [keep(mask=mask, place=f"{at}(%rax)", total=total) for at, total in columns]
        lines += [f"add    ${size}, %rax", "dec    %rcx", "jnz    1b"]
        lines += [f"vmovdqu {total}, {offset}(%rdi)" for offset, total in columns]
    lines += [f"vpxor  {name}, {name}, {name}" for name in (wanted, mask, *sums)]
    kept = [f"%xmm{i}" for i in range(_SCRATCH_VECTORS, 4 + len(sums))]
    return function(f"{prefix}_lookup", LOOKUP_CONTRACT, [*lines, "vzeroupper"], vectors=kept)
