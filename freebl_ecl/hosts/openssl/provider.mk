# SPDX-License-Identifier: MPL-2.0
#
# Builds the provider in the folder of a generated library, with its own sources in provider/.

include Makefile

GLUE := $(filter-out %/settings_folder.c,$(wildcard provider/*.c))
HIDDEN := -fvisibility=hidden

$(OBJECTS): CFLAGS += $(HIDDEN)

ecfast.so: $(GLUE) $(OBJECTS)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(HIDDEN) -fPIC -Iinclude $(LDFLAGS) -shared $^ -lcrypto -o $@

settings_folder: provider/settings_folder.c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $< -lcrypto -o $@
