/* SPDX-License-Identifier: MPL-2.0 */

/* Rust's library, and so `cryptography`, imports this of Windows. Debian 12's Wine lacks it. */

#ifdef _WIN32

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI
ProcessPrng(BYTE *bytes, SIZE_T length)
{
    return RtlGenRandom(bytes, (ULONG)length) != 0;
}

#endif
