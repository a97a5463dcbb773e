/* SPDX-License-Identifier: MPL-2.0 */

/*
 * What the test drivers share. A driver makes one call for each line of input:
 *
 *   in:   OPERATION ITEM...
 *   out:  STATUS ERROR [LENGTH:OUTPUT]
 *
 * An ITEM is "x" followed by hex digits, or "null" for a SECItem without data.
 */

#ifndef DRIVER_H
#define DRIVER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "prerror.h"
#include "secitem.h"
#include "secport.h"

enum { MAX_ITEMS = 5, MAX_LINE = 8192 };

static SECItem
parse(PLArenaPool *arena, const char *word)
{
    SECItem item = { siBuffer, NULL, 0 };
    if (word && word[0] == 'x') {
        item.len = (unsigned int)strlen(word + 1) / 2;
        item.data = PORT_ArenaZAlloc(arena, item.len + 1);
        for (size_t i = 0; i < item.len; i++) {
            const char digits[] = { word[1 + (2 * i)], word[2 + (2 * i)], '\0' };
            item.data[i] = (unsigned char)strtoul(digits, NULL, 16);
        }
    }
    return item;
}

static void
report(SECStatus status, const SECItem *output)
{
    printf("%d %d ", status, status == SECSuccess ? 0 : PORT_GetError());
    if (status == SECSuccess && output) {
        printf("%u:", output->len);
        for (size_t i = 0; output->data && i < output->len; i++) {
            printf("%02x", output->data[i]);
        }
    }
    printf("\n");
}

static int
serve(void (*call)(PLArenaPool *arena, const char *operation, SECItem *items))
{
    static char line[MAX_LINE];
    while (fgets(line, sizeof(line), stdin)) {
        const char *operation = strtok(line, " \n");
        if (!operation) {
            return EXIT_FAILURE;
        }
        PLArenaPool *arena = PORT_NewArena(MAX_LINE);
        SECItem items[MAX_ITEMS];
        for (size_t i = 0; i < MAX_ITEMS; i++) {
            items[i] = parse(arena, strtok(NULL, " \n"));
        }
        PORT_SetError(0);
        call(arena, operation, items);
        PORT_FreeArena(arena, PR_FALSE);
    }
    return EXIT_SUCCESS;
}

#endif
