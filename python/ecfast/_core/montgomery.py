# SPDX-License-Identifier: MPL-2.0
"""The functions of ecfast_montgomery.h, under the rules of `_core`: callers check every length."""

import functools
import importlib
from types import ModuleType
from typing import Any

from ecfast._core import BaseCore, Secret, allowed_cpu, backend_choice


class MontgomeryCore(BaseCore):
    """A curve in Montgomery or twisted Edwards form."""

    def __init__(self, module: ModuleType, handle: Any, cpu: int) -> None:
        super().__init__(module, handle, cpu)
        ffi, lib = module.ffi, module.lib
        self.name = ffi.string(lib.ecfast_montgomery_name(handle)).decode()
        self._work_backend = lib.ecfast_montgomery_work_backend_name
        self.backend = self.backend_for("any")
        self._eddsa_bytes: int = lib.ecfast_eddsa_bytes(handle)
        self._coordinate = ffi.typeof(f"uint8_t[{lib.ecfast_xdh_bytes(handle)}]")
        self._signature = ffi.typeof(f"uint8_t[{2 * self._eddsa_bytes}]")
        self._prepared = ffi.typeof(f"uint8_t[{3 * self._eddsa_bytes}]")

    def generate_key(self, length: int) -> Secret:
        """Return a new private key, which no Python object has held."""
        key = Secret(self, f"uint8_t[{length}]")
        self._failed(self._lib.ecfast_host_random(key.memory, length))
        return key

    def xdh_public_key(self, key: Secret) -> bytes:
        public = self._call(self._lib.ecfast_xdh_public_key, self._coordinate, key.memory)
        assert public is not None
        return public

    def xdh(self, key: Secret, peer: bytes) -> bytes | None:
        shared = Secret(self, self._coordinate)
        status = self._lib.ecfast_xdh(self.handle, self.cpu, shared.memory, key.memory, peer)
        return None if status and self._failed(status) else shared.view[:]

    def eddsa_prepare(self, key: Secret) -> tuple[Secret, bytes]:
        """Return the form that signs, and the public key."""
        prepared, prepare = Secret(self, self._prepared), self._lib.ecfast_eddsa_prepare
        refused = self._failed(prepare(self.handle, self.cpu, prepared.memory, key.memory))
        assert not refused
        return prepared, prepared.view[2 * self._eddsa_bytes :]

    def is_eddsa_point(self, point: bytes) -> bool:
        """Whether it is fit for a public key: canonical, on the curve, and not of small order."""
        return not self._lib.ecfast_eddsa_point_check_vartime(self.handle, self.cpu, point)

    def is_point_of_any_order(self, point: bytes) -> bool:
        check = self._lib.ecfast_eddsa_point_check_any_order_vartime
        return not check(self.handle, self.cpu, point)

    def _domain(self, context: bytes, prehashed: bool) -> tuple[object, object]:
        """Return the struct, and the memory that it points to, which the caller must keep alive."""
        if not (context or prehashed):
            return self._null, None
        memory = self._new("uint8_t[]", context)
        return self._new("ecfast_eddsa_domain *", (memory, len(context), prehashed)), memory

    def eddsa_sign(
        self, prepared: Secret, message: bytes, context: bytes, prehashed: bool
    ) -> bytes:
        """The message must be immutable: a change between its two readings gives the key away."""
        domain, _alive = self._domain(context, prehashed)
        sign = self._lib.ecfast_eddsa_sign_prepared
        signature = self._call(
            sign, self._signature, prepared.memory, message, len(message), domain
        )
        assert signature is not None
        return signature

    def eddsa_verify(
        self, signature: bytes, public: bytes, message: bytes, context: bytes, prehashed: bool
    ) -> bool:
        domain, _alive = self._domain(context, prehashed)
        verify = self._lib.ecfast_eddsa_verify_vartime
        return not verify(self.handle, self.cpu, signature, public, message, len(message), domain)


def cores_of(module: ModuleType, choice: str) -> dict[str, MontgomeryCore]:
    """Return each such curve of an extension module, on its best or its portable back end."""
    cpu = allowed_cpu(module, choice)
    cores: dict[str, MontgomeryCore] = {}
    while handle := module.lib.ecfast_montgomery_at(len(cores)):
        core = MontgomeryCore(module, handle, cpu)
        cores[core.name] = core
    return cores


@functools.cache
def built_in_cores() -> dict[str, MontgomeryCore]:
    """Load the package's own extension, on the back end that ECFAST_BACKEND asks for."""
    return cores_of(importlib.import_module("ecfast._native"), backend_choice())
