/* SPDX-License-Identifier: MPL-2.0 */

/* probe.h, and three faulty functions for the test to find. */

#define FUNCTION 0
#define ARGUMENTS 8
#define FLAGS 40
#define STACK 48
#define STACK_POINTER 56
#define KEPT 64
#define KEPT_BYTES 224
#define HOME_BYTES 32

/* Applies `load` or `store` to each register, and to its place in the kept_registers at `base`. */
.macro each_kept action, base
    .set .Lat, 0
    .irp name, rbx, rbp, rsi, rdi, r12, r13, r14, r15
        \action mov, %\name, \base
        .set .Lat, .Lat + 8
    .endr
    .irp number, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \action movdqu, %xmm\number, \base
        .set .Lat, .Lat + 16
    .endr
.endm
.macro load move, register, base
    \move .Lat(\base), \register
.endm
.macro store move, register, base
    \move \register, .Lat(\base)
.endm

.lcomm own_registers, KEPT_BYTES
.lcomm own_stack, 8
.lcomm self, 8

.text
.globl probe_call, probe_return
probe_call:
    mov    %rcx, self(%rip)
    mov    %rsp, own_stack(%rip)
    lea    own_registers(%rip), %rax
    each_kept store, %rax
    lea    KEPT(%rcx), %rax
    each_kept load, %rax

    mov    %rcx, %rax
    cmpq   $0, STACK(%rax)
    cmovne STACK(%rax), %rsp
    and    $-16, %rsp
    sub    $HOME_BYTES, %rsp
    mov    %rsp, STACK_POINTER(%rax)
    mov    ARGUMENTS(%rax), %rcx
    mov    ARGUMENTS+8(%rax), %rdx
    mov    ARGUMENTS+16(%rax), %r8
    mov    ARGUMENTS+24(%rax), %r9
    mov    FLAGS(%rax), %r10
    xor    %r11d, %r11d
    pushf
    or     %r10, (%rsp)
    popf
    call   *FUNCTION(%rax)
probe_return:
    mov    self(%rip), %rax
    add    $KEPT, %rax
    each_kept store, %rax
    lea    own_registers(%rip), %rax
    each_kept load, %rax
    mov    own_stack(%rip), %rsp
    ret

.globl planted_general, planted_vector, planted_unwinding
planted_general:
    not    %rsi
    ret
planted_vector:
    pxor   %xmm15, %xmm15
    ret
planted_unwinding: /* has a frame, and no unwind data */
    push   %rbx
    pop    %rbx
    ret
