# Every target is phony: Cargo knows what is stale, and no path has to pass through make's own
# lists, which cannot hold spaces.

CARGO ?= cargo
PYTHON ?= python3
MICROMAMBA ?= micromamba
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# `make test VALGRIND=` leaves it out. Older ones, such as 3.19, stop at an AVX instruction of ours.
VALGRIND ?= $(shell valgrind --version 2> /dev/null | \
	awk -F '[-.]' '$$2 > 3 || $$3 >= 27 { print "valgrind" }')

TARGET := $(or $(CARGO_TARGET_DIR),target)
BUILT := $(TARGET)/release
PROGRAMS := $(BUILT)/c
VENV := $(TARGET)/venv
MODELICA := $(TARGET)/modelica
SHIM := modelica/Gault/Resources/Source
IMPORTERS := $(TARGET)/importers

ifeq ($(shell uname -s),Darwin)
SO := dylib
ORIGIN := @loader_path
else
SO := so
ORIGIN := $$ORIGIN
endif

WARNINGS := -Wall -Wextra -Wpedantic -Werror
# With fused multiply-adds, a host's own arithmetic would differ from one processor to the next.
COMPILE = $(CC) -std=c99 -ffp-contract=off $(WARNINGS) $(CFLAGS) -Iinclude $(LDFLAGS)
LINK_shared = -L"$(BUILT)" -lgault -Wl,-rpath,'$(ORIGIN)/..' -lm -lpthread
LINK_static = "$(BUILT)/libgault.a" -lm -lpthread -ldl
LAYOUT = CC="$(CC)" AR="$(AR)" $(PYTHON) sdk/layout.py
MEMCHECK = $(if $(VALGRIND),"$(VALGRIND)" -q --error-exitcode=1 --leak-check=full \
	--show-leak-kinds=all --errors-for-leak-kinds=all)

.PHONY: build modelica demo test test-rust test-c test-c-shared test-c-static test-modelica-shim \
	test-python venv test-importers importers-env lint bench validate reference fuzz particle-map header \
	bench-peers bench-python wheel test-install install clean notices dist test-sdk check-ports \
	references
.NOTPARALLEL:

build:
	$(CARGO) build --release --workspace

# Beside the FMU's runtime, so that each FMU carries them.
notices: build
	CARGO="$(CARGO)" $(PYTHON) sdk/notices.py > "$(BUILT)/THIRD-PARTY.txt"

modelica: notices
	$(LAYOUT) modelica "$(BUILT)" "$(MODELICA)/Gault"

demo: notices
	mkdir -p out "$(PROGRAMS)"
	"$(BUILT)/gault" run scenes/bulldoze.toml --out out/bulldoze
	$(COMPILE) examples_c/bulldoze.c $(LINK_shared) -o "$(PROGRAMS)/bulldoze-shared"
	"$(PROGRAMS)/bulldoze-shared" scenes/bulldoze.toml > out/c_host.csv
	"$(BUILT)/gault" fmu scenes/bulldoze.toml -o out/bulldoze.fmu
	@echo
	@echo "Replay and plots:    out/bulldoze/report.html"
	@echo "Pictures:           " $$(find out/bulldoze -name '*.png' -o -name '*.svg' | sort)
	@echo "Signals:             out/bulldoze/signals.csv"
	@echo "The C host's forces: out/c_host.csv"
	@echo "FMU:                 out/bulldoze.fmu"

test: test-rust test-c test-modelica-shim test-python

test-rust:
	$(CARGO) test --release --workspace

test-c: test-c-shared test-c-static
	$(COMPILE) tests/c/unloading/main.c -ldl -lpthread -o "$(PROGRAMS)/unloading"
	$(MEMCHECK) "$(PROGRAMS)/unloading" "$(BUILT)/libgault.$(SO)" tests/c/site.toml
	$(if $(shell command -v $(CXX)),$(CXX) -std=c++11 $(WARNINGS) -fsyntax-only -x c++ include/gault.h,\
		@echo "skipped: gault.h as C++, since $(CXX) is missing")
	$(if $(VALGRIND),,@echo "skipped: the memory checks, which need valgrind 3.27")

test-c-shared test-c-static: test-c-%: build
	mkdir -p "$(PROGRAMS)"
	$(COMPILE) tests/c/*.c $(LINK_$*) -o "$(PROGRAMS)/tests-$*"
	$(COMPILE) examples_c/push_blade.c $(LINK_$*) -o "$(PROGRAMS)/push_blade-$*"
	$(COMPILE) examples_c/bulldoze.c $(LINK_$*) -o "$(PROGRAMS)/bulldoze-$*"
	"$(PROGRAMS)/tests-$*"
	$(if $(VALGRIND),$(MEMCHECK) --suppressions=tests/c/workers.supp "$(PROGRAMS)/tests-$*" > /dev/null)
	$(MEMCHECK) "$(PROGRAMS)/push_blade-$*"
	$(MEMCHECK) "$(PROGRAMS)/bulldoze-$*" tests/c/site.toml > /dev/null

test-modelica-shim: build
	mkdir -p "$(PROGRAMS)"
	$(COMPILE) -I$(SHIM) tests/importers/shim.c $(SHIM)/gault_modelica.c $(LINK_shared) -o "$(PROGRAMS)/shim"
	$(MEMCHECK) "$(PROGRAMS)/shim"

test-python: build venv
	VALGRIND="$(VALGRIND)" "$(VENV)/bin/python" -m pytest tests/python -m "not slow" \
		--numprocesses auto --maxprocesses 4 --dist loadfile

wheel: venv
	"$(VENV)/bin/python" -m pip wheel --no-deps --wheel-dir "$(TARGET)/wheels" .

# Not a part of `test`, since an install from git compiles the engine again.
test-install: venv
	"$(VENV)/bin/python" -m pytest tests/install

# The copy of the requirements says what the environment holds.
venv:
	cmp -s tests/python/requirements.txt "$(VENV)/requirements.txt" || { \
		$(PYTHON) -m venv --clear "$(VENV)" && \
		"$(VENV)/bin/python" -m pip install --quiet -r tests/python/requirements.txt && \
		cp tests/python/requirements.txt "$(VENV)/"; }

# Not a part of `test`, since OpenModelica and PyFMI come from conda-forge.
test-importers: modelica importers-env
	$(MICROMAMBA) run -p "$$(realpath "$(IMPORTERS)")" python -m pytest tests/importers

importers-env:
	@command -v $(MICROMAMBA) > /dev/null || { \
		echo "make test-importers needs micromamba, to get OpenModelica and PyFMI from conda-forge" >&2; \
		exit 1; }
	cat tests/importers/*.txt | cmp -s - "$(IMPORTERS)/requirements.txt" || { \
		rm -rf "$(IMPORTERS)" && mkdir -p "$(TARGET)" && \
		$(MICROMAMBA) create --yes --quiet -p "$$(realpath "$(IMPORTERS)")" \
			--override-channels -c conda-forge --file tests/importers/conda.txt && \
		"$(IMPORTERS)/bin/python" -m pip install --quiet --root-user-action=ignore \
			-r tests/importers/requirements.txt && \
		cat tests/importers/*.txt > "$(IMPORTERS)/requirements.txt"; }

lint: venv
	$(CARGO) fmt --all --check
	$(CARGO) fmt --check --manifest-path benches/peers/rapier/Cargo.toml
	$(CARGO) clippy --release --workspace --all-targets --test validate -- -D warnings
	"$(VENV)/bin/python" -m ruff check .
	"$(VENV)/bin/python" -m ruff format --check .
	"$(VENV)/bin/python" -m mypy

bench: $(if $(filter-out python,$(ONLY)),,bench-python)
	$(if $(filter python,$(ONLY)),,$(CARGO) bench --workspace --bench speed -- $(ONLY))

bench-python: build venv
	mkdir -p "$(PROGRAMS)"
	$(COMPILE) benches/python/step.c $(LINK_shared) -o "$(PROGRAMS)/step"
	PYTHONPATH=python "$(VENV)/bin/python" benches/python/speed.py "$(PROGRAMS)/step"

# ONLY picks a scene. With REUSE=1, only our side is run again. OURS is JSON of other settings.
bench-peers:
	CARGO="$(CARGO)" MICROMAMBA="$(MICROMAMBA)" $(PYTHON) benches/peers/compare.py "$(TARGET)/peers" \
		--only "$(ONLY)" $(if $(REUSE),--reuse) $(if $(OURS),--ours '$(OURS)')

# Every test, the slow ones too, and then the page of their comparisons with outside truth.
validate: export GAULT_EVIDENCE = $(abspath $(TARGET))/evidence
validate: export GAULT_REQUIRE_SHARED = 1
validate: build venv
	rm -rf "$$GAULT_EVIDENCE" && mkdir "$$GAULT_EVIDENCE"
	$(CARGO) test --release --workspace --tests -- --include-ignored
	$(CARGO) test --release --workspace --test validate
	"$(VENV)/bin/python" -m pytest tests/python
	"$(VENV)/bin/python" tests/validate/page.py "$$GAULT_EVIDENCE"

# The resolved runs that `validate` compares terrain with. `ONLY=` is a part of their tables' names.
reference: build venv
	"$(VENV)/bin/python" tests/python/twins.py $(ONLY)

# SECONDS for each target; SEED picks other cases, and ONLY one target.
fuzz: build venv
	GAULT_FUZZ_SECONDS=$(or $(SECONDS),600) GAULT_FUZZ_SEED=$(or $(SEED),1) \
		$(CARGO) test --release --workspace --test fuzz -- --nocapture $(ONLY)
	"$(VENV)/bin/python" tests/fuzz/calls/main.py $(ONLY) --seconds $(or $(SECONDS),600) --seed $(or $(SEED),1)

particle-map:
	GAULT_PARTICLE_MAP=src/soil/particle_map.in \
		$(CARGO) test --release --workspace --test validate write_the_particle_map

header:
	GAULT_WRITE_HEADER=1 $(CARGO) test --release --workspace --test capi committed_header

references: build venv
	"$(VENV)/bin/python" docs/reference/write.py "$(BUILT)/gault"

install: notices
	$(LAYOUT) install "$(BUILT)" "$(DESTDIR)$(PREFIX)"

# PLATFORMS is linux, windows or both. Without it, it builds those that it can.
dist:
	MICROMAMBA="$(MICROMAMBA)" $(PYTHON) sdk/dist.py "$(TARGET)" --platforms $(PLATFORMS)

# Not a part of `test`, since it needs CMake, MinGW and Wine, and compiles the engine four times.
test-sdk: PLATFORMS = linux windows
test-sdk: dist venv
	"$(VENV)/bin/python" -m pytest tests/sdk

check-ports:
	MICROMAMBA="$(MICROMAMBA)" $(PYTHON) sdk/dist.py "$(TARGET)" --check

clean:
	$(CARGO) clean
	rm -rf out dist
