/* SPDX-License-Identifier: MPL-2.0 */
#include "ecfast_curve.h"

#include "ecfast_number.h"

const char ECFAST_SIZED(ecfast_core) = 0;

const char *
ecfast_curve_name(const ecfast_curve *curve)
{
    return curve->name;
}

size_t
ecfast_field_bytes(const ecfast_curve *curve)
{
    return (curve->field.bits + 7) / 8;
}

size_t
ecfast_order_bytes(const ecfast_curve *curve)
{
    return (curve->order.bits + 7) / 8;
}

void
ecfast_order(const ecfast_curve *curve, uint8_t *order)
{
    ecfast_number_to_bytes(order, ecfast_order_bytes(curve), curve->order.value);
}

ecfast_context
ecfast_blinded_context(const ecfast_curve *curve, ecfast_cpu cpu, const uint8_t *blinding)
{
    const ecfast_backend *backend = curve->backends;
    while ((backend->needs & ~cpu) != 0) {
        backend++;
    }
    const ecfast_layout *layout = backend->layout;
    ecfast_context context = { curve, backend, layout, layout->words, blinding, cpu };
    return context;
}

ecfast_context
ecfast_context_for(const ecfast_curve *curve, ecfast_cpu cpu)
{
    return ecfast_blinded_context(curve, cpu, NULL);
}
