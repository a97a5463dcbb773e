/* SPDX-License-Identifier: MPL-2.0 */
/* The parameters that leave a key on a named curve as the default provider would make it anyway. */

#ifndef USUAL_H
#define USUAL_H

#include <string.h>

#include "curves.h"

/* Beside a name, the default provider ignores these. */
#define CURVE_NUMBER_NAMES " field-type p a b generator order cofactor seed "

static inline const char *
text_of(const OSSL_PARAM *param)
{
    const char *text = param->data;
    bool is_whole = param->data_type == OSSL_PARAM_UTF8_STRING && text &&
                    strnlen(text, param->data_size + 1) <= param->data_size;
    return is_whole ? text : "";
}

static inline bool
is_usual(const OSSL_PARAM *param)
{
    int flag;
    if (is_among(param, " use-cofactor-flag decoded-from-explicit ")) {
        return param->data_type == OSSL_PARAM_INTEGER && OSSL_PARAM_get_int(param, &flag) && !flag;
    }
    return (is_among(param, " encoding ") && strcmp(text_of(param), "named_curve") == 0) ||
           (is_among(param, " point-format ") && strcmp(text_of(param), "uncompressed") == 0) ||
           (is_among(param, " group-check ") && strcmp(text_of(param), "default") == 0);
}

#endif
