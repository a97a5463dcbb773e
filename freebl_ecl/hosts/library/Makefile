# SPDX-License-Identifier: MPL-2.0
#
#   make          build libecfast.a and libecfast.so; programs include include/ecfast.h
#   make check    run the known answers on this CPU's best back end, and on the portable one
#   make install  put the libraries, the headers and their descriptions under PREFIX
#   make prove    prove generated/ again; only this needs the generator itself
#
# With SYMBOL_PREFIX=name, the first three work on a copy in which every file, symbol and macro has
# that name in the place of this one. See README.md.

CFLAGS ?= -O2
PREFIX ?= /usr/local
ECFAST ?= ecfast

SOURCES := $(wildcard src/*.c generated/*.c generated/*.S)
OBJECTS := $(SOURCES:%=build/%.o)

# Binding within the library keeps it from calling into another one that has the same symbols.
SONAME := libecfast.so.1
ifeq ($(filter-out 0,$(shell echo __ELF__ | $(CC) $(CFLAGS) -E -P -)),1)
SHARED_FLAGS := -Wl,-soname,$(SONAME) -Wl,-Bsymbolic

# A frame of several pages must touch each in turn, or it could pass over the guard below a stack.
# The compilers for Windows and macOS always do that. On AArch64, GCC would count on a 64 KB guard.
if_taken = $(shell $(CC) $(CFLAGS) -Werror $(1) -S -x c /dev/null -o /dev/null 2> /dev/null && echo $(1))
STACK_PROBES := $(call if_taken,-fstack-clash-protection) \
	$(call if_taken,--param=stack-clash-protection-guard-size=12)

# With these, a program that is linked with --gc-sections leaves out the work that it never does.
SECTIONS := -ffunction-sections -fdata-sections
endif

.PHONY: all check install prove clean

ifeq ($(filter-out ecfast,$(SYMBOL_PREFIX)),)

all: libecfast.a libecfast.so

$(OBJECTS): build/%.o: % $(wildcard include/*.h src/*.h generated/*.h)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(if $(filter %.c,$<),$(STACK_PROBES) $(SECTIONS)) -fPIC -Iinclude -Isrc -c $< -o $@

libecfast.a: $(OBJECTS)
	$(AR) rcs $@ $^

libecfast.so: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $(SHARED_FLAGS) $^ -o $@
	ln -sf $@ $(SONAME)

self_test: self_test.c known_answers.txt libecfast.a
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -Iinclude $< libecfast.a -o $@

check: self_test
	./self_test < known_answers.txt

# The shell takes the paths from its environment, so they may have any characters. A leading ~ is
# spelled out here, since some shells leave it alone in PREFIX=~/path.
install: export prefix := $(if $(filter ~/%,$(firstword $(PREFIX))),$(subst |~,$(HOME),|$(PREFIX)),$(PREFIX))
install: export root := $(DESTDIR)
install: all
	@set -ex; case $$prefix in /*) ;; *) prefix=$$PWD/$$prefix ;; esac; to=$$root$$prefix; \
	install -d "$$to/include" "$$to/lib/pkgconfig" "$$to/lib/cmake/ecfast"; \
	install -m 644 include/*.h "$$to/include"; \
	install -m 644 libecfast.a "$$to/lib"; \
	install -m 755 libecfast.so "$$to/lib/$(SONAME)"; \
	ln -sf $(SONAME) "$$to/lib/libecfast.so"; \
	install -m 644 ecfast-config.cmake "$$to/lib/cmake/ecfast"; \
	{ printf 'prefix=%s\n' "$$prefix" | sed 's/[ "'\''#\\]/\\&/g'; cat ecfast.pc.in; } > build/ecfast.pc; \
	install -m 644 build/ecfast.pc "$$to/lib/pkgconfig"

else

# The goals share one copy, so they take turns. Each still compiles in parallel.
.NOTPARALLEL:

ORIGINALS := Makefile $(wildcard *.c *.cmake *.in *.txt include/* src/* generated/*.[chS])

build/$(SYMBOL_PREFIX)/Makefile: export name := $(SYMBOL_PREFIX)
build/$(SYMBOL_PREFIX)/Makefile: $(ORIGINALS)
	@printf '%s\n' "$$name" | LC_ALL=C grep -qx '[a-z][a-z0-9_]*' || \
		{ echo 'SYMBOL_PREFIX must be a lower-case letter, and then such letters, digits or _'; exit 2; }
	@set -e; upper=$$(echo $$name | tr a-z A-Z); mkdir -p $(@D)/include $(@D)/src $(@D)/generated; \
	for file in $(filter-out Makefile,$^) Makefile; do \
		sed "s/ecfast/$$name/g; s/ECFAST/$$upper/g" $$file > $(@D)/$$(echo $$file | sed s/ecfast/$$name/); \
	done

all check install: export within := $(if $(filter /% ~/%,$(firstword $(PREFIX))),,$(CURDIR)/)$(PREFIX)
all check install: build/$(SYMBOL_PREFIX)/Makefile
	$(MAKE) -C $(<D) $@ PREFIX="$$within"

endif

prove:
	$(ECFAST) prove --generated generated

clean:
	rm -rf build libecfast.a libecfast.so $(SONAME) self_test
