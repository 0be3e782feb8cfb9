# A front for the presets in CMakePresets.json. Each target first installs what it needs.

CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rushlight
VENV ?= $(CACHE)/venv
PYTHON = $(VENV)/bin/python
PIP = $(PYTHON) -m pip install --quiet --disable-pip-version-check

CONDA_CREATE = micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
EMSCRIPTEN ?= $(CACHE)/emscripten
WITH_EMSCRIPTEN = micromamba run --prefix $(EMSCRIPTEN) env EM_BINARYEN_ROOT=$(EMSCRIPTEN)-binaryen

WITH_PYTHON = -DRUSHLIGHT_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)

# The instruction sets that this machine can run.
ISAS = $(shell grep -qsw avx512f /proc/cpuinfo && echo avx512) \
       $(shell grep -qsw avx2 /proc/cpuinfo && echo avx2) baseline

# Runs a command on two emulated GPUs, and keeps its compiled kernels in the build folder.
STAND_IN = LD_LIBRARY_PATH=$(CURDIR)/build/cuda-stand-in XDG_CACHE_HOME=$(CURDIR)/build/cuda-cache

.NOTPARALLEL:
.PHONY: release python package wheel manylinux windows macos npm wasm-command demo \
        test test-release test-sanitize test-threads fuzz test-pretrained test-packages lint \
        bench bench-startup bench-scaling bench-python bench-operators bench-calls bench-shapes \
        bench-exported bench-pretrained bench-wasm \
        gpu-build gpu-check clean

release: packages-build
	cmake --preset release
	cmake --build --preset release

# The Python package, which PYTHONPATH=build/python then finds.
python: packages-build $(VENV)/module.installed
	cmake --preset release $(WITH_PYTHON)
	cmake --build --preset release

# A .deb and a .tar.gz, and a wheel, in build/packages.
package: packages-package release
	cpack --config build/CPackConfig.cmake

wheel: packages-build $(VENV)/module.installed
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir build/packages .

# The rest of build/packages: wheels for other Linux systems, a .zip for Windows, and the npm
# package with its page.
manylinux: packages-build
	for processor in x86_64 aarch64; do scripts/build-wheels $$processor || exit; done

windows: packages-windows
	cmake --preset windows
	cmake --build --preset windows
	cpack --config build/windows/CPackConfig.cmake -B build/packages

npm: build/wasm/build.ninja
	$(WITH_EMSCRIPTEN) cmake --build --preset wasm --target javascript

# For the tests, which then need no other harness for WebAssembly.
wasm-command: build/wasm/build.ninja
	$(WITH_EMSCRIPTEN) cmake --build --preset wasm --target rushlight

# From Linux, to show that it compiles and links.
macos: packages-build packages-sanitize $(VENV)/module.installed
	$(PIP) -r requirements/macos.txt
	ZIG=$$(echo $(VENV)/lib/*/site-packages/ziglang/zig) cmake --preset macos
	cmake --build --preset macos

demo: release
	@cat examples/digits.txt
	build/rushlight run examples/digits.pt "$$(cat examples/digits.txt)"

test: test-release test-sanitize test-threads

# pytest gives NVRTC the kernels that cuda_tests leaves in its cache, so it comes second.
test-release: packages-test $(VENV)/test.installed python
	cmake --build --preset release --target unit_tests stress_tests cuda_tests
	scripts/side-by-side \
	  'RUSHLIGHT_BINARY=build/rushlight $(PYTHON) -m pytest tests/oracle' \
	  '$(STAND_IN) build/cuda_tests --gtest_brief=1 && \
	   RUSHLIGHT_BINARY=build/rushlight $(PYTHON) -m pytest --ignore tests/oracle' \
	  'build/unit_tests --wide-vectors --gtest_brief=1' \
	  $(foreach isa,$(ISAS),'RUSHLIGHT_ISA=$(isa) build/unit_tests --gtest_brief=1') \
	  'build/stress_tests --gtest_brief=1'

test-sanitize: packages-test packages-sanitize $(VENV)/test.installed release
	cmake --preset sanitize
	cmake --build --preset sanitize --target all unit_tests stress_tests cuda_tests fuzz
	rm -rf build/fuzz/brief
	scripts/side-by-side \
	  'RUSHLIGHT_BINARY=build/sanitize/rushlight $(PYTHON) -m pytest -m "not any_build"' \
	  'build/sanitize/unit_tests --wide-vectors --gtest_brief=1' \
	  '$(PYTHON) tests/fuzz/run.py --folder build/fuzz/brief --seed 1 --runs 2000' \
	  'build/sanitize/unit_tests --gtest_brief=1' \
	  '$(STAND_IN) build/sanitize/cuda_tests --gtest_brief=1' \
	  'build/sanitize/stress_tests --gtest_brief=1'

test-threads: packages-build packages-test packages-sanitize
	cmake --preset threads
	cmake --build --preset threads
	build/threads/stress_tests --gtest_filter='Threads.*' --gtest_brief=1

# For example: make fuzz ARGS='archive --seconds 60'
fuzz: packages-build packages-sanitize $(VENV)/test.installed
	cmake --preset sanitize
	cmake --build --preset sanitize --target fuzz
	$(PYTHON) tests/fuzz/run.py $(ARGS)

# Downloads about 900 MB of trained models from the Hugging Face Hub.
test-pretrained: packages-pretrained python $(VENV)/test.installed
	$(PIP) -r requirements/pretrained.txt
	RUSHLIGHT_BINARY=build/rushlight $(PYTHON) -m pytest tests/pretrained

# Each way to install, each other system, the libtorch twin and Ray: eight more builds of everything.
test-packages: packages-test packages-cross packages-other-systems $(VENV)/test.installed python package
	$(PIP) -r requirements/packages.txt -r requirements/web.txt
	$(PYTHON) -m pytest tests/packages $(ARGS)

lint: packages-build packages-test packages-sanitize packages-lint $(VENV)/test.installed
	cmake --preset release $(WITH_PYTHON)
	PATH="$(VENV)/bin:$$PATH" scripts/lint

# For example: make bench ARGS='resnet18 --threads 2'
bench: release $(VENV)/bench.installed
	$(PYTHON) benchmarks/compare.py $(ARGS)

bench-startup: release $(VENV)/bench.installed
	$(PYTHON) benchmarks/startup/first_answer.py $(ARGS)

bench-scaling: release packages-scaling $(VENV)/test.installed
	$(PYTHON) benchmarks/scaling.py $(ARGS)

bench-python: python $(VENV)/test.installed
	PYTHONPATH=build/python $(PYTHON) benchmarks/python_calls.py $(ARGS)
	PYTHONPATH=build/python $(PYTHON) benchmarks/python_tensors.py

# For example: make bench-operators ARGS='softmax *_norm --dtype float32'
bench-operators: python $(VENV)/test.installed
	set -f; PYTHONPATH=build/python $(PYTHON) benchmarks/sweep.py $(ARGS)

bench-calls: python $(VENV)/test.installed
	PYTHONPATH=build/python $(PYTHON) benchmarks/interfaces.py $(ARGS)

bench-shapes: python $(VENV)/test.installed
	PYTHONPATH=build/python $(PYTHON) benchmarks/new_shapes.py $(ARGS)

bench-exported: release $(VENV)/test.installed
	$(PYTHON) benchmarks/exported.py $(ARGS)

# Downloads two trained models, and compiles them with AOTInductor: about five minutes.
bench-pretrained: python $(VENV)/test.installed
	$(PIP) -r requirements/pretrained.txt
	PYTHONPATH=build/python $(PYTHON) benchmarks/exported_pretrained.py $(ARGS)

bench-wasm: release npm $(VENV)/bench.installed
	$(PIP) -r requirements/web.txt
	$(PYTHON) benchmarks/wasm.py $(ARGS)

gpu-build: packages-test release
	cmake --build --preset release --target cuda_tests

# The two programs may instead be carried here from `make gpu-build` on another machine.
gpu-check: $(if $(wildcard build/cuda_tests),,gpu-build)
	test ! -f build/build.ninja || cmake --build --preset release --target rushlight cuda_tests
	scripts/gpu-check $(ARGS)

clean:
	rm -rf build

packages-%:
	@scripts/install-packages $*

# The Binaryen that Emscripten's package comes with lacks options that it passes.
$(EMSCRIPTEN)/installed: requirements/emscripten.txt
	$(CONDA_CREATE) $(@D) --file $<
	$(CONDA_CREATE) $(@D)-binaryen binaryen=121
	@touch $@

build/wasm/build.ninja: $(EMSCRIPTEN)/installed | packages-build
	$(WITH_EMSCRIPTEN) emcmake cmake --preset wasm

$(VENV)/module.installed: requirements/module.txt | packages-python
	test -x $(VENV)/bin/pip || python3 -m venv $(VENV)
	$(PIP) -r $<
	@touch $@

# Tests and benchmarks read Silero's model files, and never import its package.
$(VENV)/test.installed: requirements/test.txt $(VENV)/module.installed
	@echo "Installing PyTorch and the test tools in $(VENV): about 5 GB the first time."
	$(PIP) -r $<
	$(PIP) --no-deps silero-vad==6.3
	@touch $@

# Besides NumPy, OpenVINO asks only for its telemetry package, which it runs without.
$(VENV)/bench.installed: requirements/bench.txt requirements/openvino.txt $(VENV)/test.installed
	$(PIP) -r $<
	$(PIP) --no-deps -r requirements/openvino.txt
	@touch $@
