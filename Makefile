# SPDX-License-Identifier: MPL-2.0
#
# Each target installs what it needs into $(VENV), and nothing outside it but ecfast's cache.
#
#   make bench [BENCH_FLAGS=--peers]      time stock and patched NSS
#   make test  [PYTEST_FLAGS='-k P384']   run the tests and the prover
#   make test-package                     run only the package's tests that need no other program
#   make lint                             run the format checks, ruff, mypy and clang-tidy
#
# `ci/check` lists and runs the gates, which take longer.

PYTHON ?= python3
VENV ?= .venv
JOBS ?= $(shell $(PYTHON) -c "import os; print(os.cpu_count())")

BIN := $(VENV)/bin
BUILD := $(VENV)/build

# Each recipe already uses every core, and two runs of pip must not share an environment.
.NOTPARALLEL:
.PHONY: bench test test-package lint lint-python lint-c

bench: $(VENV)/ready-for-bench
	@$(BIN)/ecfast bench $(BENCH_FLAGS)

# The digest shows that the other curves' files are the ones that `ci/check proofs` proved.
PROVED_AGAIN := P-256 P-384 Curve25519 secp160k1 MDCurve201601 K-163 B-163

test: $(VENV)/ready-for-checks
	@echo "Running the tests, and then the prover; from cold this takes up to 25 minutes" >&2
	$(BIN)/pytest --numprocesses=$(JOBS) --dist=loadgroup $(PYTEST_FLAGS)
	$(BIN)/ecfast prove --generated $(BUILD)/generated --curves $(PROVED_AGAIN)
	@$(BIN)/python -c 'import pathlib, sys; from ecfast.gen.output import digests;'\
	'digests.require_proved(map(pathlib.Path, sys.argv[1:]))' $(BUILD)/generated/*

test-package: $(VENV)/ready-for-package
	$(BIN)/pytest @ci/tests-with-python-alone @ci/tests-with-sage $(PYTEST_FLAGS)

lint: lint-python lint-c

lint-python: $(VENV)/ready-for-checks
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy

C_FILES = $(shell find $(filter-out build/ dist/,$(wildcard */)) -name '*.[ch]' -o -name '*.cc')
# Some peers' headers come only with `ecfast bench --peers`. C++ is slowest, so it starts first.
TIDY_FILES = $(filter %.cc,$(C_FILES)) \
	$(filter-out %/libsecp256k1.c %/aws_lc_montgomery.c %/intel.c %/s2n_bignum.c,\
		$(filter %.c,$(C_FILES)))

# The glue, ecperf and the gtests include headers from a patched NSS, whose folder is $$nss.
NSS_INCLUDES := dist/public/nss dist/private/nss dist/Release/include/nspr nss/cpputil \
	nss/lib/freebl nss/lib/freebl/ecl nss/lib/freebl/ecl/ecfast/generated nss/lib/freebl/mpi \
	nss/lib/freebl/ecl/ecfast/nss nss/gtests/google_test/gtest/include
OWN_INCLUDES := freebl_ecl/include $(wildcard freebl_ecl/src/* freebl_ecl/hosts/*) \
	freebl_ecl/hosts/nss/ecmethod cmd_ecperf cmd_ecperf/measure $(BUILD)/generated

lint-c: $(VENV)/ready-for-checks
	@echo clang-format; $(BIN)/clang-format --dry-run --Werror $(C_FILES)
	@echo clang-tidy; nss=$$($(BIN)/ecfast nss build) && \
	printf '%s\n' $(TIDY_FILES) | \
	xargs -P $(JOBS) -I FILE $(BIN)/clang-tidy --quiet FILE -- -Wall -Wextra \
		-isystem "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
		$(OWN_INCLUDES:%=-I%) $(NSS_INCLUDES:%=-isystem "$$nss/%")

EXTRAS_bench := nss
EXTRAS_package := nss,peers,sage,test
EXTRAS_checks := gost-engine,lint,nss,openssl,peers,plot,prove,sage,ssh,test
EXTRAS_gates := $(EXTRAS_checks),fuzz

# What the extension is built from. The folders are listed so that a removed file counts too.
EXTENSION_INPUTS := pyproject.toml CMakeLists.txt $(wildcard python/ecfast/_catalogue/*.*) \
	$(shell find python/ecfast/gen python/binding -name '*.py' -o -name '*.c' -o -name '*.json') \
	$(shell find freebl_ecl/include freebl_ecl/src freebl_ecl/hosts/library freebl_ecl/hosts/*.cmake)

PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile --prefer-binary

# Set-up reports on stderr, which leaves stdout to the results. An earlier install goes first,
# because its list of modules would hide those that have moved from the generator that the build runs.
$(VENV)/ready-for-%: $(VENV)/build-tools $(EXTENSION_INPUTS)
	@echo "Installing ecfast[$(EXTRAS_$*)] into $(VENV); generating and compiling take minutes" >&2
	@$(BIN)/pip uninstall --quiet --quiet --yes ecfast >&2
	@$(PIP_INSTALL) --no-build-isolation --config-settings=build-dir=$(BUILD) \
		--editable '.[$(EXTRAS_$*)]' >&2
	@touch $@

# With these in place, pip needs no isolated build, which would compile everything each time.
$(VENV)/build-tools:
	@echo "Making $(VENV), with the build tools" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(PIP_INSTALL) cffi cmake ninja scikit-build-core >&2
	@touch $@
