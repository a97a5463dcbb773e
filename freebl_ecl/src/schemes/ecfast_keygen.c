/* SPDX-License-Identifier: MPL-2.0 */
/* Key generation by rejection sampling, for a host that has none of its own. */

#include "ecfast_keys.h"
#include "ecfast_secret.h"

void
ecfast_scalar_candidate(const ecfast_curve *curve, uint8_t *candidate, const uint8_t *random)
{
    size_t length = ecfast_order_bytes(curve);
    ecfast_copy(candidate, random, length);
    candidate[0] &= (uint8_t)(0xff >> (8 * length - curve->order.bits));
    ecfast_wipe_registers(0);
}

static ECFAST_NOINLINE ecfast_status
keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key, uint8_t *public_key,
       const uint8_t *random, const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    uint8_t candidate[ECFAST_MAX_ORDER_BYTES];
    ecfast_scalar_candidate(curve, candidate, random);
    ecfast_status status = ecfast_public_point(&context, public_key, candidate);
    if (status == ECFAST_OK) {
        ecfast_copy(private_key, candidate, ecfast_order_bytes(curve));
    }
    return status == ECFAST_BAD_SCALAR ? ECFAST_RETRY : status;
}

ecfast_status
ecfast_keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key, uint8_t *public_key,
              const uint8_t *random, const uint8_t *blinding)
{
    ecfast_timing timing = ecfast_begin_secret(cpu);
    return ecfast_end_secret(timing, keygen(curve, cpu, private_key, public_key, random, blinding));
}
