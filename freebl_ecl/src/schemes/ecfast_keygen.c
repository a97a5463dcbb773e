/* SPDX-License-Identifier: MPL-2.0 */
/* Key generation by rejection sampling, for a host that has none of its own. */

#include "ecfast_keys.h"
#include "ecfast_scalar.h"
#include "ecfast_secret.h"

#include <string.h>

static ECFAST_NOINLINE ecfast_status
keygen(const ecfast_curve *curve, ecfast_cpu cpu, uint8_t *private_key, uint8_t *public_key,
       const uint8_t *random, const uint8_t *blinding)
{
    ecfast_context context = ecfast_blinded_context(curve, cpu, blinding);
    uint8_t candidate[ECFAST_MAX_ORDER_BYTES];
    ecfast_scalar_candidate(curve, candidate, random);
    ecfast_status status = ecfast_mul_fixed(&context, public_key, candidate, NULL);
    if (status == ECFAST_OK) {
        memcpy(private_key, candidate, ecfast_order_bytes(curve));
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
